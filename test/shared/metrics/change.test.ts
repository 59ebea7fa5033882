import { expect, it } from 'vitest';
import { changeOf } from '../../../shared/metrics/change.ts';
import { makeSeries } from '../../../shared/metrics/series.ts';
import { NOW, SINCE } from '../logs/summarised.ts';
import { series, times } from '../rules/cases.ts';

const NAME = { component: 'checkout', namespace: 'Test', name: 'Latency', statistic: 'Average', signal: 'latency' };
const minutesAgo = (minutes) => NOW.getTime() / 1000 - minutes * 60;
const changed = (signal, normal, latest) => changeOf(series('checkout', 'Metric', signal, normal, latest), SINCE);

it('makes a baseline that outliers do not move, from points in any order', () => {
  const raw = [
    [minutesAgo(1), 900],
    [minutesAgo(20), 10],
    [minutesAgo(40), 12],
    [minutesAgo(30), 5000],
    [minutesAgo(25), Number.NaN],
  ];
  expect(makeSeries(NAME, raw, SINCE, 2)).toMatchObject({
    points: [
      [minutesAgo(20), 10],
      [minutesAgo(1), 900],
    ],
    baseline: { median: 12, count: 3 },
  });
  expect(makeSeries(NAME, raw.slice(0, 1), SINCE).baseline).toBeUndefined();
});

it.each([
  ['a tiny step in a flat series', 'latency', 100, [103, 103, 103]],
  ['one odd point', 'latency', 100, [100, 900, 100]],
  ['a change for the better', 'latency', 100, [10, 10, 10]],
  ['counting noise', 'errors', 25, [33, 35, 31]],
  ['a series of zeros', 'latency', 0, [0, 0]],
])('sees no change in %s', (_what, signal, normal, latest) => {
  expect(changed(signal, normal, latest)).toBeUndefined();
});

it('judges a change by the noise of its own baseline', () => {
  const around = (swing) => times(80, (n) => [minutesAgo(80 - n), n > 75 ? 160 : 100 + swing * Math.sin(n)]);
  expect(changeOf(makeSeries(NAME, around(3), SINCE), SINCE)).toBeDefined();
  expect(changeOf(makeSeries(NAME, around(40), SINCE), SINCE)).toBeUndefined();
});

it('dates a change from its start, through a good period and a missing one', () => {
  expect(changed('errors', 0, [3, 4, 0, 5, 4])).toMatchObject({ startedAt: minutesAgo(5), ongoing: true });
  const whole = series('checkout', 'Up', 'availability', 100, [90, 91, 92, 93]);
  expect(changeOf({ ...whole, points: whole.points.toSpliced(-3, 1) }, SINCE)).toMatchObject({
    startedAt: minutesAgo(4),
  });
});

it('knows a change that has ended', () => {
  expect(changed('errors', 0, [9, 9, 0, 0])).toMatchObject({ ongoing: false });
});

const minutely = (values) =>
  makeSeries(
    NAME,
    values.map((value, n) => [minutesAgo(values.length - n), value]),
    SINCE,
  );

it('takes spikes that are usual for noise', () => {
  const spiky = times(180, (n) => (n % 5 === 0 ? 200 : 100));
  expect(changeOf(minutely([...spiky, 200, 200]), SINCE)).toBeUndefined();
  expect(changeOf(minutely([...spiky, 900, 900]), SINCE)).toBeDefined();
});

it.each([
  ['began long before the incident', [...times(150, () => 100), ...times(50, () => 200)]],
  ['happened an hour ago too', times(200, (n) => ((n > 100 && n < 140) || n > 195 ? 900 : 100))],
])('sees a fault that %s', (_when, values) => {
  expect(changeOf(minutely(values), SINCE)).toMatchObject({ ongoing: true });
});
