import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { observationSchema } from '../../../shared/evidence/evidence.ts';
import { mask, shapeOf } from '../../../shared/logs/shape.ts';
import { standingOf } from '../../../shared/logs/standing.ts';
import { ago, SINCE, summarised, times } from './summarised.ts';

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
const word = (n) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');
const error = (seconds) => `${ago(seconds)} ERROR boom`;
const fine = (seconds) => `${ago(seconds)} INFO GET /orders 200`;

describe('patterns', () => {
  it('groups lines that differ in ids and numbers, with their count and times', () => {
    const { data } = summarised(
      times(50, (n) => `${ago(100 - n)} ERROR order ${n} of u-${n * 7} failed after ${n}.5ms`),
    );
    expect(data.patterns).toMatchObject([
      { pattern: 'ERROR order # of # failed after #', count: 50, firstAt: ago(100), lastAt: ago(51), before: 0 },
    ]);
  });

  it('keeps apart statuses, and failed connections to different ports', () => {
    const lines = [
      'GET /a 200',
      'GET /a 500',
      'connect ECONNREFUSED 10.0.0.1:5432',
      'connect ECONNREFUSED 10.0.0.1:6379',
    ];
    expect(summarised(lines).data.patterns.map(({ level, port }) => port ?? level)).toEqual([
      5432,
      6379,
      'error',
      'info',
    ]);
  });

  it('puts one fatal line above 100,000 errors', () => {
    const lines = times(100_000, (n) => (n === 41_000 ? 'FATAL disk controller gone' : `ERROR order ${n} was refused`));
    expect(summarised(lines).data.patterns.map(({ level, count }) => [level, count])).toEqual([
      ['fatal', 1],
      ['error', 99_999],
    ]);
  });

  it('keeps a known error among 10,000 distinct ones, and counts what it left out', () => {
    const lines = times(10_000, (n) => `ERROR ${word(n)} broke ${word(n * 7)}`);
    lines.splice(10, 0, 'ERROR deadlock detected');
    const observation = summarised(lines);
    expect(observation.data.patterns[0].signature).toBe('deadlock');
    expect(observation.data.errors).toBe(10_001);
    expect(observation.partial).toContain(
      `${(10_001 - observation.data.patterns.length).toLocaleString('en-US')} lesser`,
    );
  });

  it('redacts before it clips', () => {
    const line = `ERROR ${'x '.repeat(192)}swordfish-and-chips`;
    const observation = summarised([line], {
      tailLines: 1,
      redact: (text) => text.replace('swordfish-and-chips', '***'),
    });
    expect(JSON.stringify(observation)).not.toContain('sword');
  });

  it('gives the last lines when asked, and says when they do not all fit', () => {
    expect(summarised(['a', 'b', 'c'], { tailLines: 2 }).data.tail).toEqual(['b', 'c']);
    const long = summarised(
      times(300, (n) => `ERROR ${word(n)} ${'界'.repeat(900)}`),
      { tailLines: 200 },
    );
    expect(long.data.tail.at(-1)).toContain(word(299));
    expect(long.partial).toMatch(/only the last \d+ lines fit/);
    expect(bytesOf(long)).toBeLessThan(24_000);
  });
});

describe('what an error has to do with the incident', () => {
  const standing = (lines) =>
    standingOf(
      summarised(lines).data.patterns.find(({ level }) => level === 'error'),
      { since: SINCE },
    );

  const refused = 'ERROR connect ECONNREFUSED 10.0.0.2:5432';

  it.each([
    ['live', 'it is the last thing logged', [fine(30), error(20)]],
    ['live', 'it has no date', [fine(9000), 'ERROR boom']],
    [
      'live',
      'it is one request in twenty, and the last few passed',
      times(430, (n) => (n % 20 || n > 400 ? fine(430 - n) : error(430 - n))),
    ],
    [
      'live',
      'it was rare before and is now a flood',
      [error(4000), error(3000), error(2000), ...times(90, (n) => error(90 - n))],
    ],
    ['ended', 'healthy lines have followed', [error(60), error(59), ...times(20, (n) => fine(50 - n))]],
    ['ended', 'it was a refusal, and it has since connected', [refused, 'INFO Connected to db', fine(3), fine(2)]],
    [
      'live',
      'it was a refusal, and only a client has connected',
      [refused, 'INFO client connected to /ws', fine(3), fine(2)],
    ],
    ['live', 'it was a refusal after it had connected', ['INFO Connected to db', refused, fine(4), fine(3), fine(2)]],
    ['live', 'connecting does not mend it', ['ERROR deadlock detected', 'INFO Connected to db', fine(3), fine(2)]],
    ['chronic', 'it was as frequent an hour before', times(70, (n) => error(4200 - n * 60))],
    ['earlier', 'it stopped before the incident', [error(1000)]],
  ])('is %s when %s', (expected, _when, lines) => {
    expect(standing(lines)).toBe(expected);
  });

  it('is empty where nothing was logged during the incident', () => {
    expect(summarised([error(5000)])).toMatchObject({ status: 'empty', data: { errors: 0, lines: 1 } });
  });
});

describe('any input', () => {
  const fragment = fc.constantFrom(
    ...[
      '{"',
      '":',
      '"}',
      '=',
      '"',
      '\\',
      ' ',
      '\t',
      '\r',
      '\u0000',
      '\ud83d',
      '\u001b[',
      'ERROR ',
      ago(5),
      '9999-99-99 ',
      'log',
      'msg',
    ],
    ...[
      'Traceback (most recent call last):',
      '    at ',
      'Caused by: ',
      'goroutine 1',
      'GET / 500',
      'ECONNREFUSED :1',
      '__proto__',
    ],
  );
  const field = fc.constantFrom(
    'level',
    'time',
    'msg',
    'message',
    'err',
    'log',
    'logEvents',
    'status',
    'req',
    'record',
    'ms',
    'toString',
  );
  const value = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(field, fc.jsonValue()),
    fc.array(fc.dictionary(field, fc.dictionary(field, fc.integer()))),
  );
  const line = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(fragment).map((parts) => parts.join('')),
    fc.dictionary(field, value).map((fields) => JSON.stringify(fields)),
  );

  it('gives valid evidence of bounded size, whose counts agree', () => {
    const property = fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
      const observation = observationSchema.parse(summarised(lines, { tailLines: 200 }));
      expect(bytesOf(observation)).toBeLessThan(24_000);
      expect(observation.data.lines).toBe(lines.length);
      for (const { before, count, firstAt = '', lastAt = '' } of observation.data.patterns) {
        expect(before).toBeLessThanOrEqual(count);
        expect(firstAt <= lastAt).toBe(true);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 400 });
  });

  it('never loses a dated fatal line, whatever is around it', () => {
    const noise = fc.array(line, { maxLength: 10 });
    const property = fc.property(noise, noise, (before, after) => {
      const { patterns } = summarised([...before, `${ago(1)} FATAL the needle`, ...after]).data;
      expect(patterns.some(({ level, example }) => level === 'fatal' && example.includes('the needle'))).toBe(true);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it('gives lines with the same mask the same shape', () => {
    const property = fc.property(fc.string(), (text) => {
      const renumbered = text.replace(/\d/g, '42');
      expect([mask(renumbered), shapeOf(renumbered)]).toEqual([mask(text), shapeOf(text)]);
    });
    fc.assert(property, { seed: 5 });
  });

  // Were any step quadratic in a line's length, these would take minutes and meet the test's timeout.
  it.each(['a', ' ', '1', 'a.', 'a=', 'a="\\"', 'a="\\\\\\', 'a=b ', 'a-', '[', 'GET /', '1:', '\u001b[', '{"a":'])(
    'gets through long runs of %j',
    (unit) => {
      const run = unit.repeat(70_000 / unit.length);
      const lines = times(40, (n) => [`ERROR ${word(n)}`, run, `ERROR ${word(n)} ${run}`]).flat();
      expect(summarised(lines).partial).toContain('80 lines longer than 64 KB');
    },
  );
});
