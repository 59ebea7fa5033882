import { describe, expect, it } from 'vitest';
import { alarmEvent, alertGroup } from '../../support/alarm-event.ts';
import { runOutage } from '../../support/outage.ts';

const YEAR_MINUTES = 365 * 24 * 60;
const noAction = () => ({ runbook: [] });
const incidentsOf = async (run) => (await run.api.list()).incidents;

async function send(run, ...alerts) {
  const delivery = await run.api.deliverAlarm(alertGroup(...alerts));
  await run.engine.settled();
  return delivery.alerts[0];
}

describe('an alarm that outlives the fix', () => {
  const [errors, disk] = [{ alertname: 'a-5xx' }, { alertname: 'a-disk-full' }];
  async function fixed() {
    const run = await runOutage(['a']);
    const { incident } = await send(run, errors, disk);
    expect((await run.approve(await run.api.incident(incident))).status).toBe('resolved');
    await send(run, { ...errors, status: 'resolved' });
    return { ...run, incident };
  }

  it('has its time to clear, and then opens an incident when it is sent again', async () => {
    const run = await fixed();
    expect(run.town.delivered.at(-1).lines.join()).toContain('Yet to clear');
    run.clock.skip(4);
    expect(await send(run, disk)).toMatchObject({ result: 'repeat', incident: run.incident });
    run.clock.skip(2);
    const { result, incident } = await send(run, disk);
    expect([result, run.heard().at(-1)]).toEqual(['opened', 'closed page']);

    await run.sweep();
    expect(await send(run, disk)).toMatchObject({ result: 'repeat', incident });
    expect(await incidentsOf(run)).toHaveLength(2);
  });

  it('opens one although it is never sent again', async () => {
    const run = await fixed();
    await run.sweep();
    expect(await incidentsOf(run)).toHaveLength(1);
    run.clock.skip(6);
    await run.sweep();
    await run.sweep();
    const [newest, ...older] = await incidentsOf(run);
    expect((await run.api.incident(newest.id)).alerts).toMatchObject([{ name: 'a-disk-full', outlived: run.incident }]);
    expect([older.length, run.heard().at(-1)]).toEqual([1, 'closed page']);
  });

  it('has its own window to clear, where that was read and is longer', async () => {
    const run = await fixed();
    const data = { kind: 'alarm', name: disk.alertname, state: 'firing', since: '', windowSeconds: 1200 };
    const look = { id: 'x', tool: 'get_system_metrics', probe: 'x', subject: 'a', round: 'first', at: '', data };
    const board = run.engine.runtime.boards.lastSeen(run.incident);
    await board.write('test', { 'evidence:x': { ...look, status: 'found', summary: 'It fires.' } });
    run.clock.skip(19);
    expect((await send(run, disk)).result).toBe('repeat');
    run.clock.skip(2);
    expect((await send(run, disk)).result).toBe('opened');
  });

  it('opens none if it clears in time', async () => {
    const run = await fixed();
    await send(run, { ...disk, status: 'resolved' });
    run.clock.skip(6);
    await run.sweep();
    expect(await incidentsOf(run)).toHaveLength(1);
  });

  it('opens one at once if it starts anew', async () => {
    const run = await fixed();
    expect(await send(run, { ...disk, startsAt: new Date() })).toMatchObject({ result: 'opened' });
  });
});

describe('an alarm that no page has named', () => {
  const reject = async (run, { id, proposal }) => {
    await run.api.decide(id, { decision: 'reject', digest: proposal.digest });
    await run.closed(id);
    await run.engine.settled();
  };
  it.each([
    ['joined after the request, which was rejected', 'a-disk', undefined, reject],
    ["followed another service's incident", 'b-disk', undefined, reject],
    ['was covered by the page for the same outage', 'b-disk', noAction, () => {}],
  ])('gets an incident once the paged one has cleared, if it %s', async (_how, name, service, end) => {
    const run = await runOutage(['a', 'b'], service);
    const first = await run.raise('a');
    const { id } = await run.raise(name);
    await end(run, first);
    await run.closed(id);
    const pages = () => run.town.delivered.filter(({ urgency }) => urgency === 'page');
    run.clock.skip(60);
    await run.sweep();
    expect(pages()).toHaveLength(1);

    run.town.mend();
    await run.raise('a', 'OK');
    await run.sweep();
    expect(pages()).toHaveLength(1);
    run.clock.skip(6);
    await run.sweep();
    await run.sweep();
    expect(pages().map(({ lines }) => lines.includes(`Alarms: ${name}.`))).toEqual([false, true]);
  });
});

describe('an alert that is sent again and again', () => {
  const alert = { alertname: 'a' };

  it('has fired again when it follows its resolve with its old start', async () => {
    const run = await runOutage(['a'], noAction);
    const lapsed = { ...alert, status: 'resolved', endsAt: '2026-01-05T08:05:00Z' };
    const results = [];
    for (const one of [alert, lapsed, alert, alert, lapsed, alert]) results.push((await send(run, one)).result);
    expect(results).toEqual(['opened', 'quiet', 'opened', 'repeat', 'quiet', 'opened']);
  });

  it('does not end as recovered when it fires again before the diagnosis', async () => {
    const aroundFunction = async (name, _event, call) => {
      if (name !== 'diagnose') return call();
      await run.api.deliverAlarm(alertGroup({ ...alert, status: 'resolved' }));
      await run.api.deliverAlarm(alertGroup(alert));
      return call();
    };
    const run = await runOutage(['a'], undefined, { taps: { aroundFunction } });
    run.town.mend();
    await send(run, alert);
    expect([(await incidentsOf(run))[0].status, run.heard()]).toEqual(['escalated', ['closed page']]);
  });

  it('is the same outage when only its start changes, unless it has long been quiet', async () => {
    const run = await runOutage(['a'], noAction);
    const { incident } = await send(run, alert);
    for (let n = 0; n < 3; n++) {
      run.clock.skip(40);
      expect(await send(run, { ...alert, startsAt: run.clock.now() })).toMatchObject({ result: 'repeat', incident });
    }
    run.clock.skip(90);
    expect(await send(run, { ...alert, startsAt: run.clock.now() })).toMatchObject({ result: 'opened' });
    expect(run.heard()).toHaveLength(2);
  });
});

describe('a wrong clock', () => {
  it.each(['ALARM', 'OK', 'INSUFFICIENT_DATA'])(
    "of a sender mutes no alarm after an %s of next year's",
    async (state) => {
      const run = await runOutage(['a'], noAction);
      await run.api.deliverAlarm(alarmEvent('a', state, new Date(Date.now() + YEAR_MINUTES * 60_000)));
      await run.engine.settled();
      const now = alarmEvent('a');
      expect((await run.api.deliverAlarm(now)).alerts).toMatchObject([{ result: 'opened' }]);
      await run.engine.settled();
      expect((await run.api.deliverAlarm(now)).alerts).toMatchObject([{ result: 'repeat' }]);
    },
  );

  it('of a sender does not keep an alarm from clearing', async () => {
    const run = await runOutage(['a']);
    const { alerts } = await run.api.deliverAlarm(alarmEvent('a', 'ALARM', new Date('2099-01-01T00:00:00Z')));
    await run.engine.settled();
    run.town.mend();
    await run.raise('a', 'OK');
    expect((await run.closed(alerts[0].incident)).status).toBe('recovered');
  });

  it.each([10, YEAR_MINUTES])('set back %i minutes gives a new outage a fix of its own', async (minutes) => {
    const run = await runOutage(['a', 'b']);
    await run.approve(await run.raise('a'));
    await run.engine.settled();
    run.town.spoil();
    run.clock.skip(-minutes);
    expect(await run.raise('b')).toMatchObject({ status: 'awaiting-approval', follows: null });
  });

  it('set back does not keep a verification from ending', async () => {
    const aroundFunction = (name, _event, call) => {
      if (name === 'verify') run.clock.skip(-60);
      return call();
    };
    const service = () => ({ fix: 'true', verify: { every: '1s', within: '1s' } });
    const run = await runOutage(['a'], service, { taps: { aroundFunction } });
    expect((await run.approve(await run.raise('a'))).status).toBe('escalated');
  });
});

it('lists a muted alarm', async () => {
  const run = await runOutage(['a']);
  const muted = alarmEvent('a', 'ALARM', new Date(), { muteDetail: { muteRuleArn: 'arn' } });
  for (let n = 0; n < 2; n++) await run.api.deliverAlarm(muted);
  expect((await run.api.unheard()).muted).toMatchObject([{ name: 'a', count: 1 }]);
});
