import { describe, expect, it } from 'vitest';
import { alarmEvent, alertGroup } from '../../support/alarm-event.ts';
import { APPROVER } from '../../support/engine.ts';
import { runOutage } from '../../support/outage.ts';

const CROWD = 5000;
const crowd = (alertOf) => alertGroup(...Array.from({ length: CROWD }, (_, n) => alertOf(n)));
const pods = (more) => crowd((pod) => ({ alertname: pod === CROWD - 1 ? 'a-disk' : 'a-pod', pod, ...more }));

async function counting() {
  const counter = { calls: 0 };
  const aroundCall = (_call, send) => ++counter.calls && send();
  const run = await runOutage(['a'], undefined, { taps: { aroundCall } });
  async function deliver(payload) {
    const before = counter.calls;
    const { alerts } = await run.api.deliverAlarm(payload);
    expect(counter.calls - before, 'calls to the tables').toBeLessThan(150);
    await run.engine.settled();
    return { id: alerts[0].incident, results: [...new Set(alerts.map(({ result }) => result))] };
  }
  return { ...run, deliver };
}

describe('a payload of 5,000 alerts', () => {
  it('is one incident with a summary, which hides no other alarm and clears with its alerts', async () => {
    const run = await counting();
    const { id, results } = await run.deliver(pods());
    const { alerts } = await run.api.incident(id);
    expect(results).toEqual(['opened', 'joined']);
    expect(alerts.length - 1 + alerts.at(-1).summary.count).toBe(CROWD);
    expect(alerts.map(({ name }) => name)).toContain('a-disk');
    expect((await run.api.log(id)).length).toBeLessThan(100);
    expect(run.town.delivered).toHaveLength(1);
    expect(run.town.delivered[0].lines.join()).toContain('4,950 more alerts');
    expect(await run.deliver(pods())).toEqual({ id, results: ['repeat'] });

    run.town.mend();
    const cleared = pods({ status: 'resolved' });
    const last = cleared.alerts.splice(3000, 1);
    await run.deliver(cleared);
    expect((await run.api.incident(id)).status).toBe('awaiting-approval');
    await run.deliver({ ...cleared, alerts: last });
    expect((await run.closed(id)).status).toBe('recovered');
    expect((await run.api.list()).incidents).toHaveLength(1);
  });

  it('gives even a summarised alert that outlives the fix an incident', async () => {
    const run = await counting();
    const { id } = await run.deliver(crowd((n) => ({ alertname: `a-${n}` })));
    await run.approve(await run.api.incident(id));
    const cleared = crowd((n) => ({ alertname: `a-${n}`, status: n === 4000 ? 'firing' : 'resolved' }));
    await run.deliver(cleared);
    run.clock.skip(6);
    await run.sweep();
    const [newest] = (await run.api.list()).incidents;
    expect((await run.api.incident(newest.id)).alerts).toMatchObject([{ name: 'a-4000', outlived: id }]);
  });

  it('is counted whole when it matches no service', async () => {
    const run = await counting();
    for (let n = 0; n < 2; n++) await run.deliver(crowd((number) => ({ alertname: `other-${number}` })));
    expect((await run.api.unmatchedAlarms()).reduce((sum, { count }) => sum + count, 0)).toBe(CROWD);
  });
});

it('takes and clears alerts that are each nearly as large as a write', async () => {
  const run = await runOutage(['a']);
  const labels = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`l${n}`, '\u0001'.repeat(190)]));
  const large = (status) => Array.from({ length: 8 }, (_, pod) => ({ alertname: 'a', pod, status, ...labels }));
  let id;
  for (const one of large('firing').slice(0, 4)) id = (await run.api.deliverAlarm(alertGroup(one))).alerts[0].incident;
  await run.api.deliverAlarm(alertGroup(...large('firing')));
  await run.engine.settled();
  run.town.mend();
  await run.api.deliverAlarm(alertGroup(...large('resolved')));
  expect((await run.closed(id)).status).toBe('recovered');
});

it.each([
  ['too large', JSON.stringify({ padding: 'x'.repeat(1 << 20) }), 413, /larger than 1 MiB/],
  ['broken', '{"alerts": [', 400, /JSON/],
  ['cut short', JSON.stringify({ ...alertGroup({ alertname: 'other' }), truncatedAlerts: 7 }), 200, /left out 7/],
])('logs and shows a payload that is %s', async (_what, body, status, words) => {
  const run = await runOutage(['a']);
  const post = (caller) =>
    run.engine.fetch(new Request('http://127.0.0.1/api/alarms', { method: 'POST', body }), caller);
  expect([(await post(undefined)).status, (await post(APPROVER)).status]).toEqual([401, status]);
  expect((await run.api.unheard()).payloads).toMatchObject([{ count: 1, reason: expect.stringMatching(words) }]);
  expect(run.errors).toMatchObject([{ reason: expect.stringMatching(words) }]);
});

it('looks only a few times at an alarm that keeps clearing, and still sees the recovery', async () => {
  let states = 0;
  const run = await runOutage(['a'], undefined, { taps: { onState: () => states++ } });
  const { id } = await run.raise('a');
  for (let n = 1; n <= 200; n++) {
    await run.api.deliverAlarm(alarmEvent('a', n % 2 ? 'OK' : 'ALARM', run.clock.now()));
    await run.engine.settled();
  }
  expect((await run.api.log(id)).filter(({ field }) => field.startsWith('recheck:')).length).toBeLessThan(12);
  expect(states).toBeLessThan(250);

  run.town.mend();
  await run.raise('a', 'OK');
  expect((await run.closed(id)).status).toBe('recovered');
});

it.each([
  ['verify', 'resolved'],
  ['recheck', 'recovered'],
])('ends although a new alert comes during every round of %s', async (step, status) => {
  let count = 0;
  const aroundFunction = async (name, _event, call) => {
    if (name === step) await run.api.deliverAlarm(alarmEvent(`a-${count++}`));
    return call();
  };
  const service = () => ({ verify: { passes: 1, every: '1s', within: '2s' } });
  const run = await runOutage(['a'], service, { taps: { aroundFunction } });
  const incident = await run.raise('a');
  if (step === 'recheck') run.town.mend();
  expect((await run.approve(incident)).status).toBe(status);

  await run.engine.settled();
  run.clock.skip(1);
  await run.sweep();
  expect(run.town.delivered.at(-1)).toMatchObject({ urgency: 'page' });
  expect(run.town.delivered.at(-1).lines.join()).toContain(`a-${count - 1}`);
});

it('takes alerts that redaction makes longer', async () => {
  const run = await runOutage(['a']);
  const group = alertGroup(...Array.from({ length: 50 }, (_, pod) => ({ alertname: 'a', pod })));
  const description = Array.from({ length: 20 }, (_, n) => `/login?token=${n}&pwd=x`).join(' ');
  const { alerts } = await run.api.deliverAlarm({ ...group, commonAnnotations: { description } });
  expect(new Set(alerts.map(({ incident }) => incident)).size).toBe(1);
});
