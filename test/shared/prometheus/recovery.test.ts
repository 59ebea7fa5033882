import { describe, expect, it } from 'vitest';
import { healthOf } from '../../../shared/incident/health.ts';

const NOW = 1_800_000_000;
const firing = [{ source: 'alertmanager', name: 'Errors', state: 'firing' }];
const cleared = [{ ...firing[0], state: 'resolved' }];

/** `values` has, by each series' labels, its usual level and then its points. One number alone is a later reading. */
function answer(signal, values, { endedAgo = 0, ...more } = {}) {
  const series = Object.entries(Array.isArray(values) ? { '': values } : values).map(([labels, all]) => ({
    component: 'shop',
    namespace: 'Prometheus',
    name: signal + labels,
    signal,
    points: all.map((value, n) => [NOW - endedAgo - 30 * (all.length - 1 - n), value]),
    baseline: all.length > 1 ? { median: all[0], spread: 0, count: 360 } : undefined,
  }));
  const look = { probe: `prometheus:${signal}`, subject: 'shop', at: new Date(NOW * 1000).toISOString() };
  return {
    ...look,
    status: 'found',
    query: 'http://[::1]:9090 rate(a[2m])',
    data: { kind: 'metrics', series },
    ...more,
  };
}

const errors = (...values) => answer('errors', values);
const requests = (...values) => answer('requests', values);
const noErrorSeries = answer('errors', {});
const gap = { probe: 'prometheus:errors', status: 'failed', summary: 'Could not look' };
const check = (ok) => ({ probe: 'endpoint:/', ok, status: 'found', summary: 'checked' });
const passes = (first, round, alerts = firing) => healthOf(first, round, alerts).passed;

describe('after errors were raised', () => {
  const first = [errors(0, 8, 8), requests(50, 50, 50)];

  it.each([
    ['they are gone, under traffic', [errors(0), requests(40)], true],
    ['a stray one is left', [errors(0.1), requests(40)], true],
    ['their series is gone, under traffic', [noErrorSeries, requests(40)], true],
    ['they have only halved', [errors(4), requests(40)], false],
    ['they are gone, and so is the traffic', [errors(0), requests(0)], false],
    ['nothing has data', [noErrorSeries, answer('requests', {})], false],
    ['Prometheus cannot be read', [gap, requests(40)], false],
    ['the answer is partial', [answer('errors', [0], { partial: 'a store is down' }), requests(40)], false],
    ['they are gone, but a check now fails', [errors(0), requests(40), check(false)], false],
  ])('when %s, whatever the alert says', (_when, round, passed) => {
    expect([passes(first, round, firing), passes(first, round, cleared)]).toEqual([passed, passed]);
  });

  it('needs data of their own where traffic is not measured, and recent data', () => {
    const rounds = [errors(0), noErrorSeries, answer('errors', [0, 0], { endedAgo: 600 })];
    expect(rounds.map((look) => passes([errors(0, 8, 8)], [look], cleared))).toEqual([true, false, false]);
  });

  it('can be verified with no alert at all, and says how long that may take', () => {
    expect(healthOf(first, [errors(8), requests(40)], [])).toMatchObject({
      unprovable: false,
      lookBackMs: 120_000,
      waitingFor: ['errors of shop is still 8 errors/s, and is usually 0 errors/s'],
    });
  });

  it('waits for them although the probe that failed passes, as for an alarm that lags', () => {
    const health = healthOf([check(false), ...first], [check(true), errors(8), requests(40)], firing);
    expect(health).toMatchObject({ passed: false, onlyAlarmsLag: true });
  });
});

it.each([
  ['errors', [0, 0.3, 0.3], 0.001, 0.2],
  ['latency', [0.1, 2, 2], 0.14, 0.5],
  ['availability', [1, 0.5, 0.5], 1, 0.9],
  ['cpu', [20, 99, 99], 60, 95],
])('%s that went %j is back at %d, and not at %d', (signal, values, good, bad) => {
  const after = (value) => passes([answer(signal, values)], [answer(signal, [value])]);
  expect([after(good), after(bad)]).toEqual([true, false]);
});

it("holds a new pod's series to that of the old pod on the same route", () => {
  const of = (pod, fast, slow) =>
    answer('latency', { [`{pod="${pod}", route="a"}`]: fast, [`{pod="${pod}", route="b"}`]: slow });
  const first = [of('old', [0.1, 2, 2], [5, 5, 5])];
  expect([passes(first, [of('new', [0.1], [5])]), passes(first, [of('new', [2], [5])])]).toEqual([true, false]);
});

it('takes no other route for the one that was slow and now has no data', () => {
  const first = [answer('latency', { '{route="a"}': [0.1, 2, 2], '{route="b"}': [0.1, 0.1, 0.1] })];
  expect(healthOf(first, [answer('latency', { '{route="b"}': [0.1] })], cleared).waitingFor).toEqual([
    'latency{route="a"} has no new data',
  ]);
});

it('does not judge a series that the first answer had no room for', () => {
  const first = [answer('latency', { '{route="a"}': [0.1, 2, 2] }, { partial: 'cut' })];
  expect(passes(first, [answer('latency', { '{route="a"}': [0.1], '{route="slow"}': [9] })])).toBe(true);
});

describe('where no metric was raised', () => {
  const first = [errors(1, 1, 1), requests(50, 50, 50)];

  it('the alert must clear, and not because the data or the traffic stopped', () => {
    expect([
      passes(first, [errors(1), requests(40)], firing),
      passes(first, [errors(1), requests(40)], cleared),
      passes(first, [errors(0), requests(0)], cleared),
      passes([errors(1, 1, 1)], [noErrorSeries], cleared),
    ]).toEqual([false, true, false, false]);
  });

  it('data that stopped with the fault must come again', () => {
    const stopped = [answer('latency', [1, 1, 1], { endedAgo: 300 })];
    expect([{}, [1]].map((values) => passes(stopped, [answer('latency', values)], cleared))).toEqual([false, true]);
  });

  it('a probe that failed and now passes is proof enough', () => {
    expect(passes([check(false), ...first], [check(true), gap])).toBe(true);
  });
});
