import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { linesOf } from '../../../functions/probes/file-lines.ts';
import { logFileProbe } from '../../../functions/probes/logs-file.ts';
import { ago, NOW, SINCE } from '../../shared/logs/summarised.ts';
import { scratchFolder } from '../../support/pizarra.ts';

const MB = 1024 * 1024;
const service = { name: 'checkout', logs: [] };
const look = (path, more = {}) =>
  logFileProbe(service, path).look({
    since: SINCE,
    now: NOW,
    purpose: 'investigate',
    signal: new AbortController().signal,
    ...more,
  });

function logWith(content) {
  const path = join(scratchFolder(), 'api.log');
  writeFileSync(path, content);
  return path;
}

describe('a log file', () => {
  it('is a gap when it is missing, a folder or compressed', async () => {
    expect(await look(join(scratchFolder(), 'no.log'))).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('does not exist'),
    });
    expect(await look(scratchFolder())).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('not a regular file'),
    });
    expect(await look(logWith(gzipSync('ERROR x')))).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('compressed'),
    });
  });

  it('is empty, and no gap, when nothing is in it', async () => {
    expect(await look(logWith(''))).toMatchObject({ status: 'empty', data: { lines: 0 } });
  });

  it('has a key of its own beside another file of the same name', () => {
    const twins = { name: 'checkout', logs: [{ file: '/a/out.log' }, { file: '/b/out.log' }, { file: '/b/api.log' }] };
    expect(twins.logs.map(({ file }) => logFileProbe(twins, file).key)).toEqual([
      'logs:/a/out.log',
      'logs:/b/out.log',
      'logs:api.log',
    ]);
  });

  it.each([
    ['with a BOM and CRLF', Buffer.from('\ufeffone\r\ntwo\r\nERROR three')],
    ['in UTF-16, as PowerShell redirects it', Buffer.from('\ufeffone\r\ntwo\r\nERROR three', 'utf16le')],
    ['in big-endian UTF-16', Buffer.from('\ufeffone\r\ntwo\r\nERROR three', 'utf16le').swap16()],
  ])('gives a model its last lines %s', async (_name, bytes) => {
    const { data } = await look(logWith(bytes), { request: { tool: 'read_logs', lines: 5 } });
    expect(data).toMatchObject({ errors: 1, tail: ['one', 'two', 'ERROR three'] });
  });

  it.each([
    ['UTF-16 with no mark', Buffer.from('one\r\nERROR two\r\n', 'utf16le')],
    ['big-endian UTF-16 with no mark', Buffer.from('ERROR one', 'utf16le').swap16()],
    ['binary', Buffer.from(Array.from({ length: 5000 }, (_, n) => (n * 131) % 256))],
  ])('is a gap, and not free of errors, when it is %s', async (_name, bytes) => {
    expect(await look(logWith(bytes))).toMatchObject({
      status: 'failed',
      summary: expect.stringMatching(/cannot be read: .*byte order mark/),
    });
  });

  it.each([
    ['a few stray bytes', Buffer.from('INFO café\nERROR deadlock detected in café\n', 'latin1')],
    ['the zeros that truncating it left', `${'\0'.repeat(90)} ERROR deadlock detected\n`],
  ])('is read in spite of %s', async (_name, bytes) => {
    const { partial, data } = await look(logWith(bytes));
    expect([partial, data.patterns[0].signature]).toEqual([undefined, 'deadlock']);
  });

  const events = [
    { timestamp: Date.parse(ago(5)), message: 'Task timed out after 3.00 seconds\n' },
    { timestamp: Date.parse(ago(8)), message: 'START RequestId: 1\n' },
  ];
  it.each([
    ["a subscription's batch", JSON.stringify({ logGroup: 'g', logEvents: events }, null, 2)],
    ["the AWS CLI's output", JSON.stringify({ events }, null, 4)],
    ['a bare list', JSON.stringify(events)],
    ['UTF-16', Buffer.from(`\ufeff${JSON.stringify({ events }, null, 4)}`, 'utf16le')],
    [
      'a batch a line',
      events
        .toReversed()
        .map((event) => JSON.stringify({ logEvents: [event] }))
        .join('\n'),
    ],
  ])('reads CloudWatch Logs events saved as %s', async (_name, text) => {
    const { data } = await look(logWith(text));
    expect(data.patterns[0]).toMatchObject({ signature: 'function-timeout', lastAt: ago(5), healthyAfter: 0 });
  });

  it('reads only the end of 1 GB with no line break, and says so', async () => {
    const path = logWith('');
    truncateSync(path, 1024 * MB);
    appendFileSync(path, '\nFATAL out of memory\n');
    const observation = await look(path);
    expect(observation.partial).toBe('only the last 64 MB of 1,024 MB were read');
    expect(observation.data).toMatchObject({ lines: 1, patterns: [{ signature: 'out-of-memory' }] });
  });

  it('stops going back once it is well before the incident, which leaves no gap', async () => {
    const old = `${ago(90_000)} INFO ${'x'.repeat(990)}\n`;
    const observation = await look(logWith(`${old.repeat(9000)}${ago(5)} ERROR boom\n`));
    expect(observation.partial).toBeUndefined();
    expect(observation.data.errors).toBe(1);
    expect(observation.data.lines).toBeLessThan(4500);
  });

  it('reads on past a 10 MB line and binary bytes', async () => {
    const binary = Buffer.from(Array.from({ length: 5000 }, (_, n) => (n * 131) % 256));
    const path = logWith(
      Buffer.concat([
        Buffer.from(`ERROR ${'a'.repeat(10 * MB)}\n`),
        binary,
        Buffer.from('\nERROR deadlock detected\n'),
      ]),
    );
    const observation = await look(path);
    expect(observation.partial).toMatch(/^1 line longer than 64 KB cut short; \d+ lines of binary data skipped/);
    expect(observation.data.patterns[0].signature).toBe('deadlock');
    expect(JSON.stringify(observation)).not.toMatch(/\\u00[01]/);
  });

  it('skips ahead to the newest lines when reading is slow', async () => {
    const path = logWith(`${`INFO ${'x'.repeat(994)}\n`.repeat(3300)}ERROR deadlock detected\n`);
    let clock = 0;
    const slow = vi.spyOn(performance, 'now').mockImplementation(() => (clock += 4000));
    onTestFinished(() => slow.mockRestore());
    const observation = await look(path);
    expect(observation.partial).toBe('reading was slow, so 1 MB before the newest lines were skipped');
    expect(observation.data.patterns[0]).toMatchObject({ signature: 'deadlock', count: 1 });
  });

  it('does not call a log clean that it had no time to read', async () => {
    expect(await look(logWith('ERROR boom\n'), { signal: AbortSignal.abort() })).toMatchObject({ status: 'failed' });
  });
});

it('gives exactly the whole lines after any offset, across chunks', async () => {
  const lines = Array.from({ length: 9000 }, (_, n) => `${n} ${'é🔥'.repeat(n % 9)}`);
  const bytes = Buffer.from(lines.join('\n'));
  const file = await open(logWith(bytes));
  const property = fc.asyncProperty(fc.nat(bytes.length), async (start) => {
    const read = [];
    for await (const some of linesOf(file, start, bytes.length)) read.push(...some.lines);
    const from = start === 0 ? 0 : bytes.indexOf('\n', start - 1) + 1 || bytes.length;
    expect(read.join('\n')).toBe(bytes.toString('utf8', from));
  });
  await fc.assert(property, { seed: 5, numRuns: 40 }).finally(() => file.close());
});

it.each(['little', 'big'])('reads the tail of %s-endian UTF-16 by the mark at its start', async (order) => {
  const lines = Array.from({ length: 5000 }, (_, n) => `${n} ${'\u0a0a🔥'.repeat(n % 9)}`);
  const text = `\ufeff${lines.join('\n')}`;
  const bytes = Buffer.from(text, 'utf16le');
  const file = await open(logWith(order === 'big' ? bytes.swap16() : bytes));
  const property = fc.asyncProperty(fc.integer({ min: 2, max: bytes.length }), async (start) => {
    const read = [];
    for await (const some of linesOf(file, start, bytes.length)) read.push(...some.lines);
    expect(read.join('\n')).toBe(text.slice(text.indexOf('\n', Math.floor(start / 2) - 1) + 1 || text.length));
  });
  await fc.assert(property, { seed: 5, numRuns: 40 }).finally(() => file.close());
});
