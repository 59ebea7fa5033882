import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseLogfmt } from '../../../shared/logs/logfmt.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const keys = fc.shuffledSubarray(['time', 'level', 'msg', 'log.level', 'logxlevel'], { minLength: 2, maxLength: 3 });
const value = fc.string({ unit: fc.constantFrom('a', '1', ' ', '"', '=', '.'), maxLength: 5 });
const record = keys.chain((names) => fc.record(Object.fromEntries(names.map((name) => [name, value]))));
const written = (text) => (/[ "]/.test(text) ? JSON.stringify(text) : text);
const lineOf = (fields) =>
  Object.entries(fields)
    .map(([key, text]) => `${key}=${written(text)}`)
    .join(' ');

it('reads back every record', () => {
  fc.assert(
    fc.property(fc.array(record, { minLength: 30, maxLength: 60 }), (records) => {
      expect(records.map(lineOf).map(parseLogfmt)).toEqual(records);
    }),
    SEEDED,
  );
});

it('keeps every letter of a line that it takes for logfmt', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ' ', 'x', '.'), maxLength: 7 });
  const xs = (words) => words.replace(/[^x]/g, '');
  const property = fc.property(text, text, (a, b) => {
    const fields = parseLogfmt(`a=${a} b=${b}`);
    if (fields) expect(xs(Object.entries(fields).join())).toBe(xs(a + b));
  });
  fc.assert(property, SEEDED);
});

it.each([
  ['a path that ends in a backslash', String.raw`dir="C:\\" n=1`, { dir: String.raw`C:\\`, n: '1' }],
  ['a line that was cut', 'level=error msg="connection ref', { level: 'error', msg: 'connection ref' }],
  ['words outside any pair', 'level=error the pool is dry', undefined],
  ['a single pair', 'retries=3', undefined],
])('%s', (_what, line, fields) => {
  expect(parseLogfmt(line)).toEqual(fields);
});
