import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { verdictOf } from '../recorded/verdict.ts';
import { describeWith } from '../support/programs.ts';
import { SCENARIOS } from './catalogue.ts';
import { judge, missesOf } from './judge.ts';
import { missingPackages } from './packages.ts';
import { leaksIn } from './recording.ts';
import { stage } from './stage.ts';
import { Stores } from './stores.ts';

// The healthy one comes after the stopped store, so it also shows that a scenario's fault is mended.
const chosen = SCENARIOS.filter(({ name }) =>
  ['python-postgres-stopped', 'python-healthy', 'php-bad-release', 'ruby-mysql-stopped'].includes(name),
);
const missing = missingPackages(chosen);

describeWith(missing.join(', '), missing.length === 0, 'the second lab', () => {
  let stores;
  beforeAll(async () => {
    vi.stubEnv('TZ', 'UTC');
    stores = await Stores.start();
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await stores?.stop();
  });

  // On a busy machine a healthy request can time out, and the staging then refuses to go on.
  it.each(chosen)('stages $name, and its cause is named', { retry: 1 }, async (scenario) => {
    const recording = await stage(scenario, stores);
    expect(leaksIn(recording)).toEqual([]);
    for (const result of await judge(scenario, recording)) expect(missesOf(result), verdictOf(result)).toEqual([]);
  });
});
