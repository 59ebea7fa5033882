import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { CAUSES } from '../../shared/incident/causes.ts';
import { verdictOf } from '../recorded/verdict.ts';
import { SCENARIOS } from './catalogue.ts';
import { LISTINGS } from './configuration.ts';
import { judge, missesOf } from './judge.ts';
import { leaksIn, load, RECORDINGS } from './recording.ts';
import { isHealthy } from './scenario.ts';

// Some of the logs name no zone, and the servers wrote them in UTC.
beforeAll(() => void vi.stubEnv('TZ', 'UTC'));
afterAll(() => void vi.unstubAllEnvs());

it('has one recording for each scenario (to add one: npm run bench:second-lab -- NAME --record)', () => {
  expect(readdirSync(RECORDINGS).sort()).toEqual(SCENARIOS.map(({ name }) => name).sort());
});

it('accepts only causes that exist', () => {
  const accepted = SCENARIOS.flatMap(({ expected }) => [...expected.causes, ...(expected.asTcp?.causes ?? [])]);
  expect(accepted.filter((cause) => !CAUSES.includes(cause))).toEqual([]);
});

describe.each(SCENARIOS)('the recording of $name', (scenario) => {
  it.each(LISTINGS)('gets the right cause and no wrong proposal, with the stores listed as %s', async (listing) => {
    const result = (await judge(scenario, load(scenario.name))).find((one) => one.listing === listing);
    expect(missesOf(result), verdictOf(result)).toEqual([]);
  });

  it('shows customers faring as the story says, and holds no password or path of the machine that made it', () => {
    const recording = load(scenario.name);
    expect([recording.served.failures === 0, leaksIn(recording)]).toEqual([isHealthy(scenario), []]);
  });
});
