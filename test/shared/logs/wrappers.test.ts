import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { recordsIn } from './records.ts';
import { ago, summarised, times } from './summarised.ts';

const AT = ago(60);
const at = Date.parse(AT);
const json = JSON.stringify;
const SAID = 'cannot draw the page';

describe('a syslog priority', () => {
  it.each([
    ['RFC 5424', (n, text) => `<${24 + n}>1 ${AT} web-1 app 4 - - ${text}`],
    [
      'RFC 5424 with structured data',
      (n, text) => `<${184 + n}>1 ${AT} web-1 app 4 ID7 [a@1 b="c\\"] d"][e@2] \ufeff${text}`,
    ],
    ['RFC 5424 over TCP', (n, text) => `83 <${40 + n}>1 ${AT} host app web.1 - ${text}`],
    ['RFC 3164', (n, text) => `<${8 + n}>Mar  1 11:59:00 web-1 app[4]: ${text}`],
    ['RFC 3164 with no host', (n, text) => `<${8 + n}>Mar  1 11:59:00 app: ${text}`],
    ["rsyslog's forwarding", (n, text) => `<${8 + n}>${AT} web-1 app: ${text}`],
    ['systemd', (n, text) => [`<${n}>${text}`, at]],
    ['the journal', (n, MESSAGE) => json({ PRIORITY: `${n}`, MESSAGE, __REALTIME_TIMESTAMP: `${at}000` })],
    [
      'the journal, as bytes',
      (n, text) => json({ PRIORITY: `${n}`, MESSAGE: [...Buffer.from(text)], __REALTIME_TIMESTAMP: `${at}000` }),
    ],
    ['GELF', (level, short_message) => json({ version: '1.1', host: 'a', short_message, level, timestamp: at / 1000 })],
  ])('in %s is the level of a line that states none', (_format, write) => {
    const levelsOf = (text) => times(8, (n) => recordsIn([write(n, text)])[0].level ?? 'info');
    const levels = ['fatal', 'fatal', 'fatal', 'error', 'warn', 'info', 'info', 'info'];
    expect(levelsOf(SAID)).toEqual(levels);
    expect(levelsOf(json({ msg: SAID }))).toEqual(levels);
    expect(new Set(levelsOf(json({ level: 'error', msg: SAID })))).toEqual(new Set(['error']));
    expect(new Set(levelsOf(`INFO ${SAID}`))).toEqual(new Set(['info']));
    for (const text of [SAID, json({ msg: SAID })])
      expect(recordsIn([write(3, text)])).toMatchObject([
        { at, text: expect.stringMatching(/^((web-1 )?app\S* )?cannot draw the page$/) },
      ]);
  });

  it('does not hide a crash that systemd logged as info', () => {
    expect(summarised([`<30>1 ${AT} web-1 app 4 - - TypeError: total is not a function`]).data.errors).toBe(1);
  });

  it("reads a trace that rsyslog put on one line, and one in GELF's full message", () => {
    const trace = 'Traceback (most recent call last):\n  File "/srv/a.py", line 4, in save\nKeyError: 1';
    const lines = [
      `<27>Mar  1 11:59:00 web-1 app[4]: no#012${trace.replaceAll('\n', '#012')}`,
      json({ short_message: 'no', full_message: trace, level: 3 }),
    ];
    const error = { text: expect.stringMatching(/no \| KeyError: 1$/), frame: '/srv/a.py:4 in save' };
    expect(recordsIn(lines)).toMatchObject([error, error]);
  });

  it("keeps the code in a line of Heroku's router", () => {
    const line = `${AT} heroku[router]: at=error code=H12 desc="Request timeout" method=GET path="/" status=503`;
    expect(recordsIn([line])[0].text).toContain('code=H12 desc="Request timeout"');
  });

  it("does not take a logger's level and name for a host and a program", () => {
    expect(recordsIn([`${AT} ERROR worker[3]: ${SAID}`])).toMatchObject([{ level: 'error' }]);
  });
});

describe('a line that was split', () => {
  const RUNTIMES = {
    Docker: (text, stream, last) => json({ log: last ? `${text}\n` : text, stream, time: AT }),
    containerd: (text, stream, last) => `${AT} ${stream} ${last ? 'F' : 'P'} ${text}`,
    'Fluent Bit, from Docker': (log, source, last) =>
      json({ date: at / 1000, log, source, partial_message: 'true', partial_last: `${last}` }),
    'Fluent Bit, from containerd': (log, stream, last) => json({ time: AT, stream, _p: last ? 'F' : 'P', log }),
    'the journal': (MESSAGE, _PID, last) =>
      json({
        MESSAGE,
        _PID,
        PRIORITY: '6',
        __REALTIME_TIMESTAMP: `${at}000`,
        ...(!last && { CONTAINER_PARTIAL_MESSAGE: 'true' }),
      }),
  };
  const PIECE = 16_384;
  const split = (write, text, stream) =>
    times(Math.floor(text.length / PIECE) + 1, (n) =>
      write(text.slice(n * PIECE, (n + 1) * PIECE), stream, (n + 1) * PIECE > text.length),
    );
  const line = (length, msg) => json({ level: 'error', body: 'word '.repeat(20_000).slice(0, length), msg });

  it.each(Object.entries(RUNTIMES))(
    'by %s reads as if it were whole, between the pieces of another',
    (_name, write) => {
      const length = fc.oneof(fc.nat(60_000), fc.constant(PIECE - line(0, 'one').length));
      const property = fc.property(length, length, fc.infiniteStream(fc.boolean()), (first, second, turns) => {
        const [a, b] = [split(write, line(first, 'one'), 'stdout'), split(write, line(second, 'two'), 'stderr')];
        const mixed = times(a.length + b.length, () => ((turns.next().value && a.length) || !b.length ? a : b).shift());
        const records = recordsIn(mixed).sort((x, y) => x.text.localeCompare(y.text));
        expect(records).toMatchObject(['one', 'two'].map((text) => ({ text, level: 'error', at })));
      });
      fc.assert(property, { seed: 5, numRuns: 20 });
    },
  );

  it('is not joined to the next where a collector only stripped the line breaks', () => {
    expect(recordsIn(['one', 'two'].map((log) => json({ log, stream: 'stdout', time: AT })))).toHaveLength(2);
  });

  it('is joined from short pieces too, where its stream goes on to end the line', () => {
    const pieces = [
      ['ERROR dead', 'stderr'],
      ['served\n', 'stdout'],
      ['lock detected\n', 'stderr'],
    ];
    const records = recordsIn(pieces.map(([log, stream]) => json({ log, stream, time: AT })));
    expect(records.map(({ text }) => text).sort()).toEqual(['ERROR deadlock detected', 'served']);
  });

  it('keeps every line, in order, of a long log whose line breaks were stripped', () => {
    const lines = times(30, (n) => `line ${n}`);
    expect(recordsIn(lines.map((log) => json({ log, stream: 'stdout', time: AT }))).map(({ text }) => text)).toEqual(
      lines,
    );
  });

  it('counts though its last piece never came', () => {
    expect(summarised([`${AT} stderr P ERROR deadlock detected`]).data.errors).toBe(1);
  });

  it('is cut at the limit of a line, which the evidence says', () => {
    const pieces = [
      `${AT} stderr P ERROR `,
      ...times(500, () => `${AT} stderr P ${'a '.repeat(8000)}`),
      `${AT} stderr F `,
    ];
    expect(summarised(pieces)).toMatchObject({ partial: '1 line longer than 64 KB cut short', data: { errors: 1 } });
  });

  it.each([
    ['whole', (text) => [text]],
    ["whole, in Docker's file", (text) => [RUNTIMES.Docker(text, 'stdout', true)]],
    ['in pieces', (text) => split(RUNTIMES.Docker, text, 'stdout')],
  ])('keeps its level and its time when it is JSON past that limit, %s', (_how, write) => {
    const long = json({ level: 50, time: at, msg: 'no', request: { body: 'a "word" é\n'.repeat(9000) } });
    expect(recordsIn([...write(long), ...write('next')])).toMatchObject([
      { level: 'error', at, text: 'no' },
      { text: 'next' },
    ]);
  });

  it('is not lost among more unfinished streams than are held', () => {
    const pieces = times(300, (n) => json({ container_id: `c${n}`, _p: 'P', log: 'ERROR no' }));
    expect(summarised(pieces).data.errors).toBe(300);
  });
});
