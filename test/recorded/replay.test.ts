import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SCENARIOS } from '../../local/lab/scenarios/catalogue.ts';
import { missesOf } from '../bench/misses.ts';
import { RECORDINGS, recordingFile, replay, VERDICTS, verdictFile } from './recording.ts';
import { leaksIn, scrub } from './scrub.ts';
import { verdictOf } from './verdict.ts';

const names = SCENARIOS.map(({ name }) => name);
const isRecorded = (name) => existsSync(recordingFile(name)) && existsSync(verdictFile(name));

it('every scenario has a recording and a verdict', () => {
  const missing = names.filter((name) => !isRecorded(name));
  expect(missing, `Run: npm run record ${missing.join(' ')}`).toEqual([]);
});

it('every recording and verdict has a scenario', () => {
  const files = [RECORDINGS, VERDICTS].flatMap((folder) => readdirSync(folder));
  expect(files.filter((file) => !names.includes(parse(file).name))).toEqual([]);
});

describe.each(SCENARIOS.filter(({ name }) => isRecorded(name)))('the recording of $name', ({ name, expected }) => {
  const json = readFileSync(recordingFile(name), 'utf8');

  it('is diagnosed as its scenario expects', () => {
    const replayed = replay(JSON.parse(json));
    expect(missesOf(expected, replayed), verdictOf(replayed)).toEqual([]);
  });

  it('gets the same verdict as before (if the change is meant, run: npm run record:verdicts)', async () => {
    await expect(verdictOf(replay(JSON.parse(json)))).toMatchFileSnapshot(verdictFile(name));
  });

  it('holds no password, and no path of the machine that made it', () => {
    expect(leaksIn(json)).toEqual([]);
  });
});

it('scrubbing takes out the paths and passwords that count as leaks', () => {
  const json = JSON.stringify(['tail /tmp/lab-1/api.log', 'mysql://app:hunter2@db/shop', 'redis://:hunter2@cache']);
  expect(leaksIn(json)).toEqual(['/tmp/lab-1/api.log', 'a password in a URL', 'a password in a URL']);
  expect(JSON.parse(scrub(json, '/tmp/lab-1'))).toEqual([
    'tail /lab/api.log',
    'mysql://app:PASSWORD@db/shop',
    'redis://:PASSWORD@cache',
  ]);
});
