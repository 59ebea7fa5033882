import { describe, expect, it } from 'vitest';
import { looseEnds } from '../../../functions/storage/partitions.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { runOutage } from '../../support/outage.ts';
import { eventually } from '../../support/pizarra.ts';

const noAction = () => ({ runbook: [] });
/** A refusal that is not tried again at once, which spares the test the pauses. */
const DOWN = 404;
const lastNotice = async (run, id) => (await run.api.incident(id)).notices.at(-1);

describe('a channel that fails', () => {
  it('spares no other service its page', async () => {
    const run = await runOutage(['a', 'b', 'c'], noAction);
    run.town.hook.status = DOWN;
    const a = await run.raise('a');
    run.town.hook.status = 200;
    const [b, c] = [await run.raise('b'), await run.raise('c')];
    await run.sweep();

    expect(run.town.delivered).toMatchObject([{ thread: b.id, urgency: 'page', services: ['b', 'a', 'c'] }]);
    for (const { id } of [a, c])
      expect(await lastNotice(run, id)).toMatchObject({ state: 'withheld', detail: expect.stringContaining(b.id) });
    for (const name of ['a', 'c']) await run.raise(name, 'OK');
    await run.sweep();
    expect(await looseEnds(run.engine.runtime.control).list()).toEqual([]);
  });

  it('pages once when it comes back while the others wait for the first notice', async () => {
    const run = await runOutage(['a', 'b', 'c'], noAction);
    run.town.hook.status = 500;
    await run.api.deliverAlarm(['a', 'b', 'c'].map((name) => alarmEvent(name)));
    await eventually(() => expect(run.town.notices.length).toBeGreaterThanOrEqual(4));
    run.town.hook.status = 200;
    await run.engine.settled();
    expect(run.heard()).toEqual(['closed page']);
  });

  it('is shown, and is tried at each sweep until it takes the notice, without a word to the others', async () => {
    const run = await runOutage(['a'], (town) => ({ runbook: [], notify: [town.channel('pager')] }));
    run.town.hook.failing.add('pager');
    const { id } = await run.raise('a');
    const entries = (await run.api.log(id)).length;
    await run.sweep();
    expect((await run.api.unheard()).notices).toMatchObject([{ incident: id, detail: expect.stringContaining('500') }]);
    expect(await run.api.log(id)).toHaveLength(entries);

    run.town.hook.failing.clear();
    await run.sweep();
    await run.sweep();
    expect(run.town.delivered.map(({ channel }) => channel)).toEqual([undefined, 'pager']);
    expect([(await run.api.unheard()).notices, (await lastNotice(run, id)).state]).toEqual([[], 'sent']);
    expect((await run.api.audit(id)).ok).toBe(true);
  });

  it('gets a request for approval while that still waits', async () => {
    const run = await runOutage(['a']);
    run.town.hook.status = DOWN;
    await run.raise('a');
    run.town.hook.status = 200;
    await run.sweep();
    expect(run.heard()).toEqual(['approval-requested page']);
  });

  it('gets the ending, and no stale request, once the proposal has expired', async () => {
    const run = await runOutage(['a', 'b']);
    run.town.hook.status = DOWN;
    const [leader, follower] = [await run.raise('a'), await run.raise('b')];
    run.clock.skip(31);
    await expect(run.approve(leader)).rejects.toThrow('expired');
    await run.closed(follower.id);
    await run.engine.settled();
    run.town.hook.status = 200;
    await run.sweep();
    expect(run.town.delivered).toMatchObject([{ kind: 'closed', urgency: 'page', incident: { status: 'expired' } }]);
  });

  it('is tried less often as time goes on', async () => {
    const run = await runOutage(['a'], noAction);
    run.town.hook.status = DOWN;
    await run.raise('a');
    run.clock.skip(30);
    for (let sweeps = 0; sweeps < 10; sweeps++) await run.sweep().then(() => run.clock.skip(1));
    expect(run.town.notices).toHaveLength(4);
  });

  it('is not taken for the channel whose place in the list it gets', async () => {
    const run = await runOutage(
      ['a'],
      (town) => ({ runbook: [], notify: [town.channel('chat'), town.channel('pager')] }),
      {
        config: { notify: [] },
      },
    );
    run.town.hook.failing.add('pager');
    await run.raise('a');
    await run.engine.stop();
    run.town.hook.failing.clear();
    run.input.services.a.notify.reverse();
    await (await runEngine(run.input, { dataFolder: run.dataFolder })).engine.sweep();
    expect(run.town.delivered.map(({ channel }) => channel)).toEqual(['chat', 'pager']);
  });

  it('is left alone once the alarm has cleared', async () => {
    const run = await runOutage(['a'], noAction);
    run.town.hook.status = DOWN;
    const { id } = await run.raise('a');
    await run.raise('a', 'OK');
    run.town.hook.status = 200;
    await run.sweep();
    expect([run.heard(), (await run.api.unheard()).notices]).toEqual([[], []]);
    expect(await lastNotice(run, id)).toMatchObject({ state: 'withheld', detail: 'Nobody is needed any more.' });
  });

  it('still hears that the page which it took is settled', async () => {
    const run = await runOutage(['a']);
    const incident = await run.raise('a');
    run.town.hook.status = DOWN;
    await run.approve(incident);
    await run.engine.settled();
    run.town.hook.status = 200;
    await run.sweep();
    expect(run.heard()).toEqual(['approval-requested page', 'closed settled']);
  });
});

it('does not call a notice sent that no channel covers, and sends it once one does', async () => {
  const run = await runOutage(['a', 'b'], (_town, name) => (name === 'b' ? { dependencies: {} } : noAction()));
  await run.engine.stop();
  const { dataFolder, input, town } = run;
  const narrow = await runEngine({ ...input, notify: [{ ...town.notify[0], services: ['b'] }] }, { dataFolder });
  const { notices } = await narrow.closed((await narrow.api.deliverAlarm(alarmEvent('a'))).alerts[0].incident);
  expect(notices).toMatchObject([{ state: 'uncovered' }]);
  expect((await narrow.api.unheard()).notices).toMatchObject([{ detail: 'No channel under notify covers a.' }]);
  await narrow.engine.settled();
  await narrow.engine.stop();

  await (await runEngine(input, { dataFolder })).engine.sweep();
  expect(run.heard()).toEqual(['closed page']);
});

it('pages for a new outage of a resource whose last one has cleared', async () => {
  const run = await runOutage(['a', 'b'], noAction);
  await run.raise('a');
  await run.raise('a', 'OK');
  run.clock.skip(8);
  await run.raise('b');
  expect(run.heard()).toEqual(['closed page', 'closed page']);
});

it.each([
  ['there was no channel', undefined],
  ['version 0.1 failed to send it', { state: 'failed', detail: 'HTTP 500' }],
  ['version 0.1 withheld it', { state: 'withheld', detail: 'People were told.' }],
])('pages for an alert that is sent again, if nobody heard because %s', async (_why, record) => {
  const run = await runOutage(['a'], noAction, { config: { notify: [] } });
  const event = alarmEvent('a');
  const { id } = await run.closed((await run.api.deliverAlarm(event)).alerts[0].incident);
  await run.engine.settled();
  await run.engine.runtime.boards
    .lastSeen(id)
    .write('notify', { 'notice:closed': record && { ...record, at: event.time } });
  await run.engine.stop();

  const again = await runEngine({ ...run.input, notify: run.town.notify }, { dataFolder: run.dataFolder });
  for (let n = 0; n < 2; n++) await again.api.deliverAlarm(event).then(again.engine.sweep);
  expect(run.town.delivered).toMatchObject([{ thread: id, urgency: 'page' }]);
});

describe('while an alarm flaps', () => {
  /** The fifth incident of `a`, whose request for approval is held back. */
  async function flapped(others = []) {
    const run = await runOutage(['a', 'b']);
    const flap = async () => {
      const incident = await run.raise('a');
      for (const name of others) await run.raise(name);
      return incident;
    };
    for (let n = 0; n < 4; n++) {
      await flap();
      run.town.mend();
      for (const name of ['a', ...others]) await run.raise(name, 'OK');
      run.town.spoil();
    }
    run.town.delivered.length = 0;
    const incident = await flap();
    expect([incident.notices.at(-1).state, run.heard()]).toEqual(['withheld', []]);
    return { ...run, incident };
  }

  it.each(['a-disk', 'b'])('pages for the first alarm %s that joins it', async (name) => {
    const run = await flapped();
    await run.raise(name);
    await run.engine.settled();
    expect(run.town.delivered).toMatchObject([{ kind: 'approval-requested', thread: run.incident.id }]);
  });

  it('stays quiet for a service that flaps along with it, but pages after an hour if they go on firing', async () => {
    const run = await flapped(['b']);
    run.clock.skip(31);
    await expect(run.approve(run.incident)).rejects.toThrow('expired');
    await run.closed(run.incident.id);
    await run.engine.settled();
    await run.sweep();
    expect(run.heard()).toEqual([]);

    run.clock.skip(31);
    await run.sweep();
    expect(run.heard()).toEqual(['closed page']);
  });

  it('counts only pages that were delivered', async () => {
    const run = await runOutage(['a'], noAction);
    run.town.hook.status = DOWN;
    for (let n = 0; n < 5; n++) await run.raise('a');
    run.town.hook.status = 200;
    await run.raise('a');
    await run.sweep();
    expect(run.heard()).toEqual(['closed page']);
  });
});

it.each([
  ['while its action runs', 'remediate', 'restart had started; its outcome is unknown', 'unknown'],
  ['while its fix is verified', 'verify', 'restart ran; the fix has not been verified', 'succeeded'],
])('says what became of the action of a service that is renamed %s', async (_when, step, words, result) => {
  const aroundFunction = async (name, event, call) => {
    if (name !== step) return call();
    if (step === 'remediate') await run.engine.runtime.boards.lastSeen(event.incident).write('test', started);
    stalled = true;
    return new Promise(() => {});
  };
  const started = { actionStarted: { at: new Date().toISOString() } };
  let stalled = false;
  const run = await runOutage(['a'], undefined, { taps: { aroundFunction } });
  const { id, proposal } = await run.raise('a');
  await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
  await eventually(() => expect(stalled).toBe(true));
  await run.engine.stop();

  const services = { renamed: { ...run.input.services.a, notify: run.town.notify } };
  const again = await runEngine({ services }, { dataFolder: run.dataFolder });
  again.engine.resume(id);
  expect(await again.closed(id)).toMatchObject({ status: 'escalated', action: { end: { result } } });
  expect(run.town.delivered.at(-1)).toMatchObject({ kind: 'closed', urgency: 'page' });
  expect(run.town.delivered.at(-1).lines[0]).toContain(words);
});
