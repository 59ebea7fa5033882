import { linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ago, times } from '../../shared/logs/summarised.ts';
import { failing, fine, folderWith, look, lookIn, stretch } from './log-folder.ts';

const MB = 1024 * 1024;
const request = { tool: 'read_logs', lines: 200 };
const deadlocks = ({ data }) => data.patterns.find(({ signature }) => signature === 'deadlock');

describe('a rotated log', () => {
  it.each([
    ['logrotate', 'app.log', 'app.log.1', 'app.log.2.gz'],
    ['logrotate, with dates', 'app.log', 'app.log-20250301', 'app.log-20250228.gz'],
    ['numbers past nine', 'app.log', 'app.log.9', 'app.log.10'],
    ['Python', 'app.log', 'app.log.2025-03-01_11-58', 'app.log.2025-03-01_11-57'],
    ['Logback', 'app.log', 'app.2025-03-01.0.log', 'app.2025-02-28.3.log.gz'],
    ['Spring Boot', 'app.log', 'app.log.2025-03-01.0.gz', 'app.log.2025-02-28.1.gz'],
    ['Log4j', 'app.log', 'app-1.log.gz', 'app-2.log.gz'],
    ['a number before the extension', 'app.log', 'app.1.log', 'app.2.log'],
    ['lumberjack', 'app.log', 'app-2025-03-01T11-58-00.000.log', 'app-2025-03-01T11-57-00.000.log.gz'],
    ['pm2', 'app-out.log', 'app-out__2025-03-01_11-58-00.log', 'app-out__2025-03-01_11-57-00.log'],
    ['Docker', '3f2a-json.log', '3f2a-json.log.1', '3f2a-json.log.2.gz'],
    ['the kubelet', '0.log', '0.log.20250301-115800', '0.log.20250301-115700.gz'],
    ['a number after a dash', 'app.log', 'app.log-1', 'app.log-2.gz'],
    ['a monthly scheme', 'app.log', 'app.log.2025-03', 'app.log.2025-02'],
    ['Log4j, with the month first', 'app.log', 'app-03-01-2025-1.log.gz', 'app-02-28-2025-1.log.gz'],
    ['a script', 'app.log', 'app.log.bak', 'app.log.bak.1'],
    ['syslog', 'messages', 'messages.1', 'messages.2.gz'],
  ])('is read oldest first, with or without dates in it, as %s names it', async (_how, live, older, oldest) => {
    for (const lines of [
      [fine(30), failing(20), fine(10)],
      ['one\n', 'ERROR two\n', 'three\n'],
    ]) {
      const files = { [oldest]: lines[0], [older]: lines[1], [live]: lines[2] };
      const { data, partial } = await look(files, live, { request });
      expect([data.tail, data.errors, partial]).toEqual([lines.map((line) => line.trim()), 1, undefined]);
    }
  });

  it('is read in the order of its times, where a higher number is newer', async () => {
    const files = { 'app.log.1': failing(90), 'app.log.2': stretch(30, fine, 40), 'app.log': fine(1) };
    expect(deadlocks(await look(files, 'app.log')).healthyAfter).toBe(31);
  });

  it('gives the same evidence wherever it was rotated, in the middle of a trace too', async () => {
    const trace = ['Traceback (most recent call last):\n', '  File "/srv/a.py", line 1, in save\n', 'KeyError: 1\n'];
    const lines = times(8, (n) => [fine(90 - 2 * n), failing(89 - 2 * n), ...trace]).flat();
    const { data } = await look({ 'app.log': lines.join('') }, 'app.log');
    const cuts = fc.uniqueArray(fc.integer({ min: 6, max: lines.length }), { minLength: 2, maxLength: 2 });
    const property = fc.asyncProperty(cuts, async (at) => {
      const [a, b] = at.sort((x, y) => x - y);
      const [oldest, older, live] = [lines.slice(0, a), lines.slice(a, b), lines.slice(b)].map((part) => part.join(''));
      const rotated = await look({ 'app.log.2.gz': oldest, 'app.log.1': older, 'app.log': live }, 'app.log');
      expect(rotated.data.patterns).toEqual(data.patterns);
    });
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });

  it('leaves alone the files that only begin with its name', async () => {
    const others = ['app.log.lock', 'app.log.pos', 'app-worker.log', 'app-2.log', 'app2.log', 'app.logger.1'];
    const files = { 'app.log': fine(1), ...Object.fromEntries(others.map((name) => [name, failing(5)])) };
    expect((await look(files, 'app.log')).data).toMatchObject({ lines: 1, errors: 0 });
  });

  it.each([
    ['it was last written long before the incident', { 'app.log': fine(1), 'app.log.1': ['ERROR old\n', 9000] }, 1],
    ['a newer one reaches back far enough', { 'app.log': fine(9000) + fine(1), 'app.log.1': failing(9999) }, 2],
  ])('does not read a file when %s', async (_when, files, lines) => {
    expect((await look(files, 'app.log')).data.lines).toBe(lines);
  });

  it('does not count the undated errors of a file that was closed before the incident', async () => {
    const seen = await look({ 'app.log': 'started\n', 'app.log.1': ['ERROR deadlock detected\n', 1200] }, 'app.log');
    expect([seen.data.errors, deadlocks(seen).before]).toEqual([0, 1]);
  });

  const errors = stretch(5, failing, 20);
  it.each([
    ['copied and truncated', { 'app.log': '', 'app.log.1': errors }],
    ['copied and not yet truncated', { 'app.log': errors + fine(1), 'app.log.1': errors }],
    ['truncated under a writer that kept its place', { 'app.log': '\0'.repeat(200_000) + errors }],
    ['being compressed', { 'app.log': '', 'app.log.1': errors, 'app.log.1.gz': gzipSync(errors).subarray(0, 40) }],
  ])('counts each line once when it was %s', async (_how, files) => {
    const { data, partial } = await look(files, 'app.log');
    expect([data.errors, partial]).toEqual([5, undefined]);
  });

  it('leaves a rotated file that is listed too to its own probe', async () => {
    const { data } = await look({ 'app.log': fine(1), 'app.log.1': errors }, 'app.log', { others: ['app.log.1'] });
    expect(data.lines).toBe(1);
  });

  it('still reads a compressed file that is listed too, as its own probe will not', async () => {
    const files = { 'app.log': fine(1), 'app.log.1.gz': errors };
    expect((await look(files, 'app.log', { others: ['app.log.1.gz'] })).data.errors).toBe(5);
  });

  it.each([
    ['0.log', '0.log.20250301-115800'],
    ['app-2025-03-01.log', 'app-2025-02-28.log'],
  ])('is found behind a link to %s', async (live, older) => {
    const folder = folderWith({ [`pods/${live}`]: fine(1), [`pods/${older}`]: errors });
    symlinkSync(join(folder, 'pods', live), join(folder, 'current.log'));
    for (const name of ['current.log', '*.log'])
      expect((await lookIn(folder, name)).data).toMatchObject({ lines: 6, errors: 5 });
  });

  it.each([
    ['the new file is not there yet', { 'app.log.1': errors }, /app\.log does not exist/],
    ['one is compressed in another way', { 'app.log': errors, 'app.log.1.xz': 'x' }, /app\.log\.1\.xz is compressed/],
    ['one is compressed the old way', { 'app.log': errors, 'app.log.1.Z': 'x' }, /app\.log\.1\.Z is compressed/],
    [
      'one is damaged',
      { 'app.log': errors, 'app.log.1.gz': Buffer.from('\x1f\x8bnonsense', 'latin1') },
      /1\.gz could not/,
    ],
  ])('reads the rest, and says so, when %s', async (_when, files, partial) => {
    expect(await look(files, 'app.log')).toMatchObject({
      data: { errors: 5 },
      partial: expect.stringMatching(partial),
    });
  });

  it('reads the end of a gzip file that is past the limit, and says so', async () => {
    const long = Buffer.concat([Buffer.alloc(70 * MB), Buffer.from(`\n${errors}`)]);
    const seen = await look({ 'app.log': fine(1), 'app.log.1.gz': gzipSync(long, { level: 1 }) }, 'app.log');
    expect([seen.data.errors, seen.partial]).toEqual([5, 'only the last 64 MB of 70 MB of app.log.1.gz were read']);
  });
});

describe('a glob', () => {
  const files = { 'a.log': failing(9), 'b.log': failing(8), 'b.txt': failing(7), 'x/y/c.log': failing(6) };

  it.each([
    ['*.log', 2],
    ['?.*', 3],
    ['**/*.log', 3],
    ['*/*/c.log', 1],
    ['b.{log,txt}', 2],
    ['[a-b].log', 2],
    ['[!a].log', 1],
  ])('%s reads its %i files', async (pattern, count) => {
    expect((await look(files, pattern)).data.errors).toBe(count);
  });

  it.each(['*.log', '**/*.log'])('%s reads a rotated file whose new file was never made', async (pattern) => {
    const rotated = { 'worker.log.1': failing(9), 'worker.log.2.gz': failing(90), 'worker.log.pos': failing(8) };
    const { data, partial } = await look({ 'web.log': fine(1), ...rotated }, pattern);
    expect([data.errors, partial]).toEqual([2, undefined]);
  });

  it('is suggested for a folder', async () => {
    expect((await look(files, 'x')).summary).toMatch(/a folder; name its files, as in .*x\/\*\.log$/);
  });

  it('is a gap when nothing matches', async () => {
    for (const pattern of ['*.json', 'no/*.log', 'x*'])
      expect(await look(files, pattern)).toMatchObject({
        status: 'failed',
        summary: expect.stringMatching(/^No log file matches/),
      });
  });

  it.each([
    ['app[1].log', 'app[1].log'],
    ['what?*.log', 'what?*.log'],
    ['[prod] (copy)/{a}/app.log', '[prod] (copy)/{a}/*.log'],
    ['app (1).log', 'app (1)*.log'],
  ])('finds %s as %s', async (name, pattern) => {
    const { data } = await look({ [name]: failing(1), 'app1.log': fine(1), 'whats.log': fine(1) }, pattern);
    expect(data).toMatchObject({ lines: 1, errors: 1 });
  });

  it.each(['*.log', 'app.log*', '*'])('%s counts rotated and linked files once', async (pattern) => {
    const folder = folderWith({ 'app.log': failing(1), 'app.log.1': failing(2), 'app.log.2.gz': failing(3) });
    symlinkSync(join(folder, 'app.log'), join(folder, 'latest.log'));
    linkSync(join(folder, 'app.log'), join(folder, 'same.log'));
    expect((await lookIn(folder, pattern)).data.errors).toBe(3);
  });

  it.each([
    ['a.log', 'b.log'],
    ['b.log', 'a.log'],
    ['app-20250301-1.log', 'app-20250301-2.log'],
  ])('does not let the earlier lines of another file end an error in %s', async (one, other) => {
    const written = { [one]: fine(700) + failing(30) + stretch(12, fine, 10), [other]: stretch(600, fine, 31) };
    expect(deadlocks(await look(written, '*.log'))).toMatchObject({ healthyAfter: 12, lastAt: ago(30) });
  });

  it.each([
    ['dated', fine(200) + failing(100)],
    ['undated', 'ERROR deadlock detected\n'],
  ])('does not let one program end the %s error that another stopped at', async (_how, worker) => {
    expect(
      deadlocks(await look({ 'worker.log': worker, 'web.log': stretch(300, fine, 1) }, '*.log')).healthyAfter,
    ).toBe(0);
  });

  it('lets the file that took over end an error', async () => {
    const written = { '0.log': fine(200) + failing(100), '1.log': stretch(50, fine, 1) };
    expect(deadlocks(await look(written, '*.log')).healthyAfter).toBe(50);
  });

  it('loses no line, however they are dealt among files', async () => {
    const property = fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(3), fc.boolean()), { minLength: 1, maxLength: 90, size: 'max' }),
      async (deal) => {
        const written = {};
        for (const [n, [file, fails]] of deal.entries())
          written[`w${file}.log`] = (written[`w${file}.log`] ?? '') + (fails ? failing : fine)(100 - n);
        const { data } = await look(written, '*.log');
        expect(data.patterns.reduce((sum, { count }) => sum + count, 0)).toBe(deal.length);
        expect(data.errors).toBe(deal.filter(([, fails]) => fails).length);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });

  it('reads the 100 files that were written last, and says so', async () => {
    const many = Object.fromEntries(times(103, (n) => [`w${n}.log`, [(n < 100 ? failing : fine)(n), n]]));
    const { data, partial } = await look(many, '*.log');
    expect([data.lines, data.errors]).toEqual([100, 100]);
    expect(partial).toBe('only the 100 files that were written last were read, and not 3 others');
  });

  it('has no gap for a year of daily files that it does not need', async () => {
    const days = times(365, (n) => [`app-${ago(n * 86_400).slice(0, 10)}.log`, failing(n * 86_400)]);
    const { data, partial } = await look(Object.fromEntries(days), 'app-*.log');
    expect([data.lines, data.errors, partial]).toEqual([2, 1, undefined]);
  });
});
