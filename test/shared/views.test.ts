import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { detailLines } from '../../shared/views/lines.ts';
import { viewOf } from '../../shared/views/view-of.ts';
import { RECORDINGS, recordingFile } from '../recorded/recording.ts';

const evidenceIn = (file) => JSON.parse(readFileSync(file, 'utf8')).evidence;

it('every recorded check has a view, and no value of it is missing from its lines', () => {
  const checks = readdirSync(RECORDINGS)
    .flatMap((file) => evidenceIn(RECORDINGS + file))
    .filter(({ data }) => data && data.kind !== 'logs' && data.kind !== 'metrics');
  expect(checks.filter((check) => !viewOf(check))).toEqual([]);
  const lines = checks.flatMap((check) => detailLines({ ...check, ok: false }));
  expect(lines.length).toBeGreaterThan(checks.length);
  expect(lines.filter((line) => /: undefined|NaN|\[object /.test(line))).toEqual([]);
});

it('the terminal and the report name the blocker of a failed check, and add nothing to one that passed', () => {
  const evidence = evidenceIn(recordingFile('running-migration'));
  const linesOf = (probe) => detailLines(evidence.find((item) => item.probe === probe));
  expect(linesOf('dependency:db').join('\n')).toMatch(
    /PID \d+ blocks .*\(Migration, migrate as app.*: ALTER TABLE.*\nPID \d+ waits: SELECT.*Who holds them \(count, application, user, state\): \d/s,
  );
  expect(linesOf('endpoint:/health')).toEqual([]);
});
