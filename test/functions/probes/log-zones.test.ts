import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { logSourceSchema } from '../../../shared/config/log-source.ts';
import { ago } from '../../shared/logs/summarised.ts';
import { fine, look } from './log-folder.ts';

const HOUR = 3600;
const zoneless = (seconds, text = 'ERROR deadlock detected') =>
  `${ago(seconds).slice(0, 19).replace('T', ' ')} ${text}\n`;

function inUtc(files, options) {
  vi.stubEnv('TZ', 'UTC');
  onTestFinished(() => vi.unstubAllEnvs());
  return look(files, 'app.log', options);
}

describe('a log whose times name no zone', () => {
  it.each([
    ['America/New_York', 5],
    ['Asia/Kolkata', -5.5],
  ])('is read in its timeZone, %s', async (timeZone, behind) => {
    const { data, partial } = await inUtc({ 'app.log': zoneless(behind * HOUR + 30) }, { timeZone });
    expect([data.errors, data.patterns[0].lastAt, partial]).toEqual([1, ago(30), undefined]);
  });

  it.each([
    ['behind', { 'app.log': zoneless(5 * HOUR + 200) }],
    ['an hour behind', { 'app.log': zoneless(HOUR) }],
    ['behind, in JSON', { 'app.log': JSON.stringify({ time: ago(8 * HOUR).slice(0, 19), level: 'error', msg: 'no' }) }],
    ['behind, among lines that name theirs', { 'app.log': zoneless(5 * HOUR + 20) + fine(1) }],
    ['behind, and just rotated', { 'app.log': '', 'app.log.1': zoneless(5 * HOUR) }],
    ['ahead', { 'app.log': zoneless(-9 * HOUR, 'INFO fine') }],
  ])('is a gap that says to set timeZone when it is %s', async (_how, files) => {
    expect(await inUtc(files)).toMatchObject({
      status: 'failed',
      summary: expect.stringMatching(/^The times in app.*set timeZone/),
    });
  });

  it('keeps the errors of a log that is ahead, beside the gap', async () => {
    const advice = expect.stringMatching(/9 h later .*set timeZone/);
    expect(await inUtc({ 'app.log': zoneless(-9 * HOUR) })).toMatchObject({
      data: { errors: 1 },
      partial: advice,
      warning: advice,
    });
  });

  it('doubts a timeZone that puts lines in the future', async () => {
    const { partial } = await inUtc({ 'app.log': zoneless(0) }, { timeZone: 'America/Denver' });
    expect(partial).toContain('check that its timeZone, America/Denver, is right');
  });

  it.each([
    ['it has been quiet for hours', { 'app.log': [zoneless(5 * HOUR), 5 * HOUR] }],
    ['its times are right', { 'app.log': zoneless(100) }],
    ['its old lines name their zone', { 'app.log': fine(5 * HOUR) }],
    ['only its first line is dated', { 'app.log': `${zoneless(5.2 * HOUR, 'INFO started')}served\n` }],
  ])('is no gap when %s', async (_when, files) => {
    const { status, partial } = await inUtc(files);
    expect([status === 'failed', partial]).toEqual([false, undefined]);
  });
});

it.each(['Mars/Olympus', 'New York', 'EST', 'BST', ''])(
  'refuses the timeZone "%s", and says what it must be',
  (timeZone) => {
    expect(logSourceSchema.safeParse({ file: 'a.log', timeZone }).error.issues).toMatchObject([
      { path: ['timeZone'], message: expect.stringContaining('IANA name') },
    ]);
  },
);
