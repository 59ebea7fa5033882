import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isNews } from '../../../shared/alarms/news.ts';

const NOW = new Date('2026-03-01T12:00:00Z');
const minute = (n) => new Date(NOW.getTime() + n * 60_000).toISOString();
const state = fc.constantFrom('firing', 'resolved');
const settings = { seed: 1, numRuns: 300 };

/** What is known after these have arrived in this order, a second apart. */
const known = (alerts) =>
  alerts
    .map((alert, n) => ({ ...alert, heardAt: minute((n - alerts.length) / 60) }))
    .reduce((before, alert) => (isNews(alert, before, NOW) ? alert : before), undefined);

it("ends on CloudWatch's newest transition, in whatever order they come and however often", () => {
  const transitions = fc.uniqueArray(fc.record({ state, n: fc.integer({ min: -500, max: -10 }) }), {
    minLength: 1,
    selector: ({ n }) => n,
  });
  fc.assert(
    fc.property(transitions, (all) => {
      const alerts = all.map(({ state, n }) => ({ source: 'cloudwatch', state, at: minute(n) }));
      const newest = alerts.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1);
      expect(known([...alerts, ...alerts.toReversed()])).toMatchObject(newest);
    }),
    settings,
  );
});

it('knows that an alarm fires when that is the last word, whatever was dated ahead before it', () => {
  const wrong = fc.array(
    fc.record({
      state,
      at: fc.oneof(fc.integer({ min: -500, max: -1 }), fc.integer({ min: 1, max: 1e6 })).map(minute),
    }),
  );
  fc.assert(
    fc.property(wrong, fc.constantFrom('cloudwatch', 'alertmanager'), (earlier, source) => {
      const last = { state: 'firing', at: source === 'cloudwatch' ? minute(0) : minute(-600) };
      expect(known([...earlier, last].map((alert) => ({ ...alert, source }))).state).toBe('firing');
    }),
    settings,
  );
});

it("takes no old clearing for news because the sender's clock is a little ahead", () => {
  const alerts = [
    { state: 'firing', at: minute(0.1) },
    { state: 'resolved', at: minute(-10) },
  ];
  expect(known(alerts.map((alert) => ({ ...alert, source: 'cloudwatch' }))).state).toBe('firing');
});

it('keeps the order of what was heard while the clock was ahead, and puts it all before what was heard since', () => {
  const firing = { source: 'alertmanager', state: 'firing', at: minute(-600), heardAt: minute(1e6) };
  const clearedThen = { state: 'resolved', at: minute(1e6 + 1), heardAt: minute(1e6 + 1) };
  const clearedSince = { state: 'resolved', at: minute(-1), heardAt: minute(-1) };
  expect(isNews(firing, clearedThen, NOW)).toBe(false);
  expect(isNews(firing, clearedSince, NOW)).toBe(false);
  expect(isNews({ ...firing, heardAt: minute(0) }, clearedThen, NOW)).toBe(true);
});
