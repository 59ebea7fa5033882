import { expect, it } from 'vitest';
import { handle as intake } from '../../../functions/handlers/intake.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runShop } from '../../support/shop.ts';

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);
const count = async (shop) => (await shop.api.list()).incidents.length;

it('starts nothing for the same alert again, at once or after its incident has closed', async () => {
  const shop = await runShop();
  const event = ['shop', 'ALARM', minutesAgo(1)];
  const copies = await Promise.all(Array.from({ length: 10 }, () => shop.raise(...event)));
  expect(new Set(copies.map((copy) => copy.incident)).size).toBe(1);
  const incident = await shop.proposed(copies[0].incident);
  await shop.reject(incident);
  await shop.closed(incident.id);

  expect(await shop.raise(...event)).toMatchObject({ result: 'repeat', incident: incident.id });
  expect(await count(shop)).toBe(1);
  expect((await shop.api.log(incident.id)).filter(({ field }) => field.startsWith('alert:'))).toHaveLength(1);
  expect(await shop.raise('shop')).toMatchObject({ result: 'opened' });
});

it('takes a resent group as news only for its new alert, which joins', async () => {
  const shop = await runShop();
  const alert = (alertname) => ({ status: 'firing', labels: { alertname }, startsAt: '2020-01-01T00:00:00Z' });
  const send = (...names) =>
    shop.api.deliverAlarm({ version: '4', receiver: 'pizarra', status: 'firing', alerts: names.map(alert) });
  const [{ incident }] = (await send('shop-a')).alerts;
  expect((await send('shop-a', 'shop-b')).alerts).toMatchObject([
    { result: 'repeat', incident },
    { result: 'joined', incident },
  ]);
});

it('makes one incident and one page of a large group, however soon that incident ends', async () => {
  const shop = await runShop({ service: { runbook: [] } });
  const alerts = Array.from({ length: 40 }, (_, pod) => ({
    labels: { alertname: 'shop', pod: `shop-${pod}` },
    startsAt: '2020-01-01T00:00:00Z',
  }));
  const delivery = await shop.api.deliverAlarm({ receiver: 'pizarra', status: 'firing', alerts });
  const incident = await shop.closed(delivery.alerts[0].incident);
  expect([await count(shop), incident.alerts.length, shop.town.notices.length]).toEqual([1, 40, 1]);
  expect(shop.town.notices[0].lines).toContain('Alarms: shop.');
});

it('opens a new incident for an alert that arrives as the last one closes', async () => {
  let late;
  const aroundFunction = async (name, _event, call) => {
    if (name === 'close' && !late) {
      shop.town.spoil();
      late = await shop.raise('shop-late');
    }
    return call();
  };
  const shop = await runShop({ taps: { aroundFunction } });
  const first = await shop.propose();
  await shop.approve(first);
  await shop.closed(first.id);

  expect((await shop.proposed(late.incident)).alerts).toMatchObject([{ name: 'shop-late' }]);
  expect(await shop.raise('shop-later')).toMatchObject({ result: 'joined', incident: late.incident });
});

it('looks once more when an alarm fires during the last round of verification', async () => {
  let rounds = 0;
  const aroundFunction = async (name, _event, call) => {
    if (name === 'verify' && ++rounds === 2) await shop.raise('shop-late');
    return call();
  };
  const shop = await runShop({ taps: { aroundFunction } });
  const incident = await shop.propose();
  await shop.approve(incident);
  expect((await shop.closed(incident.id)).verification.map((round) => round.streak)).toEqual([1, 2, 3]);
});

it('withdraws the proposal once all alarms have cleared and the checks agree', async () => {
  const shop = await runShop();
  const incident = await shop.propose();
  await shop.raise('shop-latency');
  shop.town.mend();
  await shop.raise('shop', 'OK');
  await shop.engine.settled();
  expect((await shop.api.incident(incident.id)).status).toBe('awaiting-approval');

  await shop.raise('shop-latency', 'OK');
  expect(await shop.closed(incident.id)).toMatchObject({ status: 'recovered', outcome: { result: 'withdrawn' } });
  await expect(shop.approve(incident)).rejects.toMatchObject({ status: 409 });
  expect(shop.town.runs()).toBe(0);
});

it('keeps the proposal when the alarm clears but the fault is still there', async () => {
  const shop = await runShop();
  const incident = await shop.propose();
  await shop.raise('shop', 'OK');
  await shop.until(incident.id, ({ latestChecks }) => latestChecks.length > 0);
  await shop.approve(incident);
  expect((await shop.closed(incident.id)).status).toBe('resolved');
});

it("goes by an alarm's own time, and never by its age", async () => {
  const shop = await runShop();
  expect(await shop.raise('shop', 'OK', minutesAgo(5))).toMatchObject({ result: 'quiet', incident: null });
  expect(await shop.raise('shop', 'ALARM', minutesAgo(9))).toMatchObject({ result: 'repeat', incident: null });

  const { incident } = await shop.raise('shop-old', 'ALARM', new Date('2019-10-02T17:04:40Z'));
  await shop.raise('shop-old', 'OK', new Date('2019-10-02T17:00:00Z'));
  expect((await shop.proposed(incident)).alerts).toMatchObject([{ state: 'firing' }]);
});

it('opens nothing for a suppressed alarm or for missing data', async () => {
  const shop = await runShop();
  const suppressed = alarmEvent('shop');
  suppressed.detail.state.actionsSuppressedBy = 'Alarm';
  expect((await shop.api.deliverAlarm(suppressed)).alerts).toMatchObject([{ result: 'suppressed' }]);
  expect(await shop.raise('shop-b', 'INSUFFICIENT_DATA')).toMatchObject({ result: 'quiet' });
  expect(await shop.raise('shop-b', 'OK')).toMatchObject({ result: 'quiet' });
  expect([await count(shop), shop.town.notices]).toEqual([0, []]);
});

it('counts an alarm that matches no service by its name, without its repeats', async () => {
  const shop = await runShop();
  const [earlier, later] = [minutesAgo(9), minutesAgo(1)];
  for (const at of [earlier, earlier, later]) await shop.raise('billing errors', 'ALARM', at);
  expect(await shop.api.unmatchedAlarms()).toMatchObject([{ name: 'billing errors', count: 2 }]);
});

it('keeps apart long names that differ only at the end', async () => {
  const shop = await runShop();
  const names = ['a', 'b'].map((last) => 'shop 🔥 errors\nin checkout '.padEnd(254, 'x') + last);
  const at = new Date();
  const { incident } = await shop.raise(names[0], 'ALARM', at);
  await shop.raise(names[1], 'ALARM', at);
  expect((await shop.proposed(incident)).alerts.map((alert) => alert.name)).toEqual(names);
});

it('fails an invocation whose event is no alarm, so that Lambda keeps it in the dead-letter queue', async () => {
  const shop = await runShop();
  await expect(intake({ hello: 'ALARM' }, shop.engine.runtime)).rejects.toThrow(/could be read as alarms/);
  expect((await intake(alarmEvent('shop'), shop.engine.runtime)).alerts).toMatchObject([{ result: 'opened' }]);
});
