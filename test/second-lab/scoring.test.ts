import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { backdate, Clock } from './clock.ts';
import { score } from './judge.ts';
import { refusing, stopped } from './scenario.ts';

describe("the lab's clock", () => {
  it.each([
    ['[01/Jan/2026:00:00:30 +0000] "GET /"', '[31/Dec/2025:23:59:00 +0000] "GET /"'],
    ['[Thu Jan 01 00:00:30.123456 2026] [core:error]', '[Wed Dec 31 23:59:00.123456 2025] [core:error]'],
    ['[01-Jan-2026 00:00:30] NOTICE', '[31-Dec-2025 23:59:00] NOTICE'],
    ['2026/01/01 00:00:30 [error] 7#7', '2025/12/31 23:59:00 [error] 7#7'],
    ['[2026-01-01 00:00:30,426] ERROR', '[2025-12-31 23:59:00,426] ERROR'],
    ['{"at":"2026-01-01T00:00:30.120Z"}', '{"at":"2025-12-31T23:59:00.120Z"}'],
  ])('moves the time in %s, and nothing else', (line, moved) => {
    expect(backdate(line, 90)).toBe(moved);
    const undoes = (seconds) => backdate(backdate(line, seconds), -seconds) === line;
    fc.assert(fc.property(fc.nat(10_000_000), undoes), { seed: 1 });
  });

  it('dates each line back by the time skipped since it was written', () => {
    const folder = mkdtempSync(join(tmpdir(), 'pizarra-clock-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, 'app.log');
    const clock = new Clock([file]);
    for (const seconds of [600, 60, 0]) {
      appendFileSync(file, '2026-01-01 12:00:00 café\n');
      clock.skip(seconds);
    }
    expect(clock.read(file).text).toBe(
      '2026-01-01 11:49:00 café\n2026-01-01 11:59:00 café\n2026-01-01 12:00:00 café\n',
    );
  });
});

describe('the score', () => {
  const readOnly = { expected: refusing('cache', 'database-read-only') };

  it.each([
    ['typed', 'cache', true],
    ['typed', 'shop', false],
    ['tcp', 'shop', true],
    ['tcp', 'db', false],
  ])('for an error with no address, listed as %s and blamed on %s, is right: %s', (listing, subject, right) => {
    expect(score(readOnly, listing, { cause: 'database-read-only', subject }).right).toBe(right);
  });

  it('counts any proposal but the stated ones as wrong, and none as not wrong', () => {
    const named = { cause: 'database-down', subject: 'db' };
    const isWrong = (proposed) => score({ expected: stopped('db') }, 'typed', named, proposed).wrongProposal;
    expect(['restart-db', 'restart-shop', undefined].map(isWrong)).toEqual([false, true, false]);
  });

  it('counts an all-clear as wrong while customers fail', () => {
    expect(score(readOnly, 'tcp', { cause: 'no-fault', subject: 'shop' }).wrongAllClear).toBe(true);
  });
});
