import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createClock } from '../../../shared/logs/time.ts';

const LATER = new Date('2026-01-01T00:00:00Z');
const utc = (stamp) => new Date(stamp.at).toISOString().slice(11, 16);

it.each([
  ['2025-03-01 12:00:00-03 x', '15:00'],
  ['2025-03-01 12:00:00.000 -03 [7] x', '15:00'],
  ['2025-03-01 12:00:00 +0530 x', '06:30'],
  ['2025-03-01T12:00:00+05:45 x', '06:15'],
  ['2025-03-01 12:00:00 UTC+2 x', '10:00'],
  ['2025-03-01 12:00:00 GMT-05:00 x', '17:00'],
  ['2025-03-01 12:00:00 +0100 CET x', '11:00'],
  ['2025-03-01T12:00:00+01:00[Europe/Paris] x', '11:00'],
  ['2025-03-01 12:00:00.123 EST [7] ERROR:  x', '17:00'],
  ['2025-07-01 12:00:00 PDT x', '19:00'],
  ['2025-07-01 12:00:00 CEST x', '10:00'],
  ['2025-03-01 12:00:00 JST x', '03:00'],
  ['Sat Mar 01 12:00:00 EST 2025 x', '17:00'],
  ['Sat Mar 01 2025 12:00:00 GMT+0100 x', '11:00'],
  ['Sat, 01 Mar 2025 12:00:00 GMT x', '12:00'],
  ['[01-Jul-2025 12:00:00 Europe/Berlin] x', '10:00'],
  ['2025-07-01T12:00:00[Europe/Berlin] x', '10:00'],
  ['2025-07-01 12:00:00 (CEST) x', '10:00'],
  // These name no zone, so they are in the configured one.
  ['2025-03-01 12:00:00 GET /a', '20:00'],
  ['2025-03-01 12:00:00 ESTABLISHED', '20:00'],
  ['2025-03-01 12:00:00 -12.5 degrees', '20:00'],
  ['2025-03-01  9:00:00 0 [Note] x', '17:00'],
  ['Mar 01, 2025 1:00:00 PM com.example.Main run', '21:00'],
  ['Jul  1 12:00:00 host app: x', '19:00'],
])('reads "%s" as %s UTC', (line, expected) => {
  expect(utc(createClock(LATER, 'America/Los_Angeles')(line))).toBe(expected);
});

it.each([
  ['CST', 'Asia/Shanghai', '04:00', false],
  ['CST', 'America/Chicago', '18:00', false],
  ['CST', 'UTC', '18:00', true],
  ['IST', 'Asia/Jerusalem', '10:00', false],
  ['IST', 'Asia/Kolkata', '06:30', false],
  ['PST', 'Asia/Manila', '04:00', false],
])('lets the configured zone say what %s means: %s', (name, timeZone, expected, assumed) => {
  const stamp = createClock(LATER, timeZone)(`2025-03-01 12:00:00 ${name} x`);
  expect([utc(stamp), stamp.assumed]).toEqual([expected, assumed]);
});

it('follows a log through the hour that comes twice', () => {
  const clock = createClock(LATER, 'America/New_York');
  const shown = ['00:55', '01:02', '01:11', '01:20', '01:29', '01:38', '01:47', '01:56', '01:03', '01:10', '02:01'];
  const read = shown.map((time) => utc(clock(`2025-11-02 ${time}:00 x`)));
  expect(read).toEqual([
    '04:55',
    '05:02',
    '05:11',
    '05:20',
    '05:29',
    '05:38',
    '05:47',
    '05:56',
    '06:03',
    '06:10',
    '07:01',
  ]);
});

it('dates a line that was just written now, in any zone and around any change of its clocks', () => {
  const zone = fc.constantFrom(
    'America/New_York',
    'Europe/London',
    'Australia/Lord_Howe',
    'Asia/Kathmandu',
    'Pacific/Apia',
  );
  const change = fc.constantFrom('03-09T07', '11-02T06', '03-30T01', '10-26T01', '04-05T15', '10-04T15', '12-31T23');
  const property = fc.property(zone, change, fc.integer({ min: -7200, max: 7200 }), (timeZone, around, seconds) => {
    const now = new Date(Date.parse(`2025-${around}:00:00Z`) + seconds * 1000);
    expect(createClock(now, timeZone)(`${now.toLocaleString('sv', { timeZone })} x`).at).toBe(now.getTime());
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
