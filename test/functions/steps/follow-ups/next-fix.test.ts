import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { alarmEvent } from '../../../support/alarm-event.ts';
import { MENDS, runFixes, WAITS } from './outage.ts';

describe("the runbook's next fix", () => {
  it.each([
    ['fails', 'exit 1', 'first failed.'],
    ['is not verified', 'true', 'first ran, but the checks did not pass'],
  ])('is proposed with one page when the first %s', async (_how, first, said) => {
    const run = await runFixes({ first, second: MENDS });
    const failed = await run.approve(await run.raise('shop'));
    expect(failed).toMatchObject({ status: 'escalated', needsPerson: false, undo: { offered: true } });

    const next = await run.settled(failed.next);
    expect(next).toMatchObject({ status: 'awaiting-approval', after: failed.id, purpose: { kind: 'next-fix' } });
    expect(next).toMatchObject({ proposal: { action: 'second' }, alerts: [{ name: 'shop', state: 'firing' }] });
    expect(next.chain.map(({ action }) => action)).toEqual(['first', 'second']);
    expect(run.ran()).toEqual(['first']);
    const page = run.town.delivered[1];
    expect(page).toMatchObject({ thread: next.id, chain: failed.id });
    expect(page.title).toMatch(/first did not help\. Approve second\?$/);
    expect(page.lines.join('\n')).toContain(said);
    expect(page.lines).toContain(`To undo first: pizarra undo ${failed.id}`);

    expect(await run.approve(next)).toMatchObject({ status: 'resolved', next: null });
    expect(run.heard()).toEqual(['approval-requested page', 'approval-requested page', 'closed settled']);
    expect(run.errors).toEqual([]);
  });

  it('ends with a page once every action has had its turn, however many entries name it', async () => {
    const run = await runFixes(
      { first: 'exit 1', second: 'exit 1' },
      { runbook: ['first', 'first', 'second', 'first'] },
    );
    const { next } = await run.approve(await run.raise('shop'));
    expect(await run.approve(await run.settled(next))).toMatchObject({ next: null, needsPerson: true });
    await run.sweep();
    expect(run.ran()).toEqual(['first', 'second']);
    expect(run.heard()).toEqual(['approval-requested page', 'approval-requested page', 'closed page']);
  });

  it('is not proposed after a rejection, nor while somebody holds the service', async () => {
    const run = await runFixes({ first: `${WAITS}; exit 1`, second: MENDS });
    expect(await run.reject(await run.raise('shop'))).toMatchObject({ status: 'rejected', next: null });

    const { id, proposal } = await run.pick('first');
    await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
    await run.until(id, ({ action }) => action);
    await run.api.takeOver(id);
    run.release();
    expect(await run.closed(id)).toMatchObject({ status: 'escalated', next: null });
  });

  it('settles the page when the fresh evidence shows that the trouble is over', async () => {
    const run = await runFixes({ first: `${WAITS}; ${MENDS}; exit 1`, second: 'true' });
    const { id, proposal } = await run.raise('shop');
    await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
    await run.until(id, ({ action }) => action);
    await run.api.deliverAlarm(alarmEvent('shop', 'OK', run.clock.now()));
    run.release();
    expect(await run.settled((await run.closed(id)).next)).toMatchObject({ status: 'recovered', proposal: null });
    expect(run.heard()).toEqual(['approval-requested page', 'closed settled']);
  });

  it('pages for the failure when the follow-up finds another cause, with no fix for it', async () => {
    const run = await runFixes({ first: `${MENDS}; exit 1`, second: 'true' });
    const { next } = await run.approve(await run.raise('shop'));
    expect(await run.settled(next)).toMatchObject({ status: 'escalated', proposal: null, needsPerson: true });
    expect(run.heard()).toEqual(['approval-requested page', 'closed page']);
    expect(run.town.delivered[1].lines.join()).toContain('first failed.');
  });

  it('is not proposed beside an action that may still be running', async () => {
    const aroundFunction = (name, _event, call) => (name === 'remediate' ? loseOutcome() : call());
    const run = await runFixes({ first: 'true', second: MENDS }, { taps: { aroundFunction } });
    const waiting = await run.raise('shop');
    async function loseOutcome() {
      const at = run.clock.now().toISOString();
      const board = await run.engine.runtime.boards.open(waiting.id);
      await board.write('remediate', { actionStarted: { at }, actionEnded: { result: 'unknown', detail: '', at } });
      return { incident: waiting.id, next: 'verify', round: `verify-${board.entries.length}`, seconds: 0 };
    }
    expect(await run.approve(waiting)).toMatchObject({ status: 'escalated', next: null });
    await expect(run.undo(waiting)).rejects.toThrow('The outcome of first is unknown');
    expect((await run.pick('second')).ending.reason).toContain('may still be running');
  });

  it('gets an alarm that arrives between the two incidents, and the clearing of an inherited one', async () => {
    let between = () => {};
    const aroundFunction = async (name, _event, call) => {
      if (name === 'close') await between();
      return call();
    };
    const run = await runFixes({ first: 'exit 1', second: MENDS }, { taps: { aroundFunction } });
    between = () => run.api.deliverAlarm(alarmEvent('shop-latency', 'ALARM', run.clock.now()));
    const { next } = await run.approve(await run.raise('shop'));
    await run.raise('shop', 'OK');
    expect((await run.settled(next)).alerts).toMatchObject([
      { name: 'shop', state: 'resolved' },
      { name: 'shop-latency', state: 'firing' },
    ]);
    expect((await run.api.list()).incidents).toHaveLength(2);
  });

  it("takes the leader's followers along, and pages for none of them", async () => {
    const run = await runFixes({ first: 'exit 1', second: MENDS }, { names: ['shop', 'cart'] });
    const [leader, follower] = [await run.raise('shop'), await run.raise('cart')];
    const next = await run.settled((await run.approve(leader)).next);
    expect(next.followers).toMatchObject([{ id: follower.id }]);
    expect(await run.settled(follower)).toMatchObject({ follows: next.id, ending: null });

    await run.approve(next);
    expect(await run.closed(follower.id)).toMatchObject({ status: 'resolved' });
    expect(run.heard()).toEqual(['approval-requested page', 'approval-requested page', 'closed settled']);
  });

  it('lets a follower go that the first fix did mend', async () => {
    const service = (town, name) => (name === 'shop' ? { endpoints: [{ url: `${town.url}/orders/other` }] } : {});
    const run = await runFixes({ first: MENDS, second: 'true' }, { names: ['shop', 'cart'], service });
    const [leader, follower] = [await run.raise('shop'), await run.raise('cart')];
    expect(await run.approve(leader)).toMatchObject({ status: 'escalated', next: expect.any(String) });
    const { status, ending } = await run.closed(follower.id);
    expect([status, ending.reason]).toEqual(['resolved', expect.stringContaining(`The fix of incident ${leader.id}`)]);
  });

  it.each([
    ['is still running', `${MENDS}; ${WAITS}`, 'remediating', 'recovered'],
    ['is being verified', MENDS, 'verifying', 'resolved'],
  ])('names the fix to a follower whose alarm clears while that fix %s', async (_when, fix, stage, status) => {
    const service = (_town, name) => (name === 'shop' ? { verify: { passes: 20, every: '5s', within: '10m' } } : {});
    const run = await runFixes({ fix }, { names: ['shop', 'cart'], service });
    const [leader, follower] = [await run.raise('shop'), await run.raise('cart')];
    await run.api.decide(leader.id, { decision: 'approve', digest: leader.proposal.digest });
    await run.until(leader.id, (now) => now.status === stage && existsSync(join(run.town.folder, 'db.up')));
    await run.api.deliverAlarm(alarmEvent('cart', 'OK', run.clock.now()));
    const { ending } = await run.closed(follower.id);
    run.release();
    expect(ending).toMatchObject({ status, reason: expect.stringContaining(`fix of incident ${leader.id}`) });
  });
});
