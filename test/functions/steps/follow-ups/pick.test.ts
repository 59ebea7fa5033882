import { createServer } from 'node:net';
import { describe, expect, it } from 'vitest';
import { ruleInForce } from '../../../../functions/approvers/rule.ts';
import { LONGEST_CHAIN } from '../../../../shared/incident/follow-up.ts';
import { newIncidentId } from '../../../../shared/incident/id.ts';
import { APPROVER } from '../../../support/engine.ts';
import { listening } from '../../../support/looks.ts';
import { MENDS, runFixes, WAITS } from './outage.ts';

describe('an action that a person picks', () => {
  it('goes on from the incident that had nothing to propose, with its alarms, and says who chose it', async () => {
    const run = await runFixes({ mend: MENDS }, { runbook: [] });
    const stuck = await run.raise('shop');
    const picked = await run.pick('mend');
    expect(picked).toMatchObject({ after: stuck.id, openedBy: APPROVER.name, alerts: [{ name: 'shop' }] });
    expect(picked.proposal).toMatchObject({ action: 'mend', chosenBy: APPROVER.name });
    expect(run.ran()).toEqual([]);
    expect(await run.approve(picked)).toMatchObject({ status: 'resolved' });
    expect((await run.api.list()).incidents).toMatchObject([
      { id: picked.id },
      { next: picked.id, needsPerson: false },
    ]);
    expect(run.heard()).toEqual(['closed page', 'approval-requested page', 'closed settled']);
  });

  it('withdraws the waiting proposal, and is opened once however often it is asked for', async () => {
    const run = await runFixes({ first: 'true', other: MENDS });
    const waiting = await run.raise('shop');
    const answers = await Promise.all([1, 2, 3].map(() => run.api.followUp(waiting.id, 'other')));
    expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
    expect(await run.settled(answers[0])).toMatchObject({ after: waiting.id, proposal: { action: 'other' } });
    expect(await run.settled(waiting)).toMatchObject({ outcome: { result: 'withdrawn' }, closed: true });
    await expect(run.approve(waiting)).rejects.toMatchObject({ status: 409 });
    expect(run.heard()).toEqual(['approval-requested page', 'approval-requested page']);
  });

  it('is refused while an action runs, and when there is no such action', async () => {
    const run = await runFixes({ first: `${WAITS}; ${MENDS}`, other: 'true' });
    const { id, proposal } = await run.raise('shop');
    await expect(run.pick('othr')).rejects.toThrow('Did you mean "other"? Its actions: first, other.');
    await expect(run.pick('constructor')).rejects.toMatchObject({ status: 400 });
    await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
    await expect(run.pick('other')).rejects.toMatchObject({ status: 409, message: /is running first/ });
    run.release();
    expect(await run.closed(id)).toMatchObject({ status: 'resolved', next: null });
  });

  it('runs on a service that is well, and is then not called a fix', async () => {
    const run = await runFixes({ first: 'true', second: 'true' });
    run.town.mend();
    const done = await run.approve(await run.pick('first'));
    expect(done).toMatchObject({ status: 'escalated', after: null, next: null, diagnosis: { cause: 'no-fault' } });
    expect(done.ending.reason).toContain('cannot be verified');
    expect([run.ran(), run.heard()]).toEqual([['first'], ['approval-requested page', 'closed settled']]);

    run.town.spoil();
    const { proposal } = await run.raise('shop');
    expect([proposal.action, proposal.history]).toEqual(['first', undefined]);
  });

  it('locks what its runbook entries could blame, though the diagnosis does not', async () => {
    const run = await runFixes({ first: 'true' }, { names: ['shop', 'cart'] });
    run.town.mend();
    const picked = await run.pick('first');
    const second = await run.pick('first', 'cart');
    expect(second).toMatchObject({ proposal: null, follows: null });
    expect(second.ending.reason).toContain(`Incident ${picked.id} has first under way`);
  });

  it('takes their locks, holds and approval rules too where the action names another target', async () => {
    const url = `postgres://app@127.0.0.1:${await listening(createServer((socket) => socket.end()))}`;
    const service = (town, name) =>
      name === 'cart'
        ? { approval: { count: 2 } }
        : {
            dependencies: { ...town.service().dependencies, db: { type: 'postgres', url } },
            actions: { unblock: { type: 'postgres-terminate-blockers', dependency: 'db' } },
            runbook: [{ cause: 'dependency-down', subject: 'backend', action: 'unblock' }],
          };
    const run = await runFixes({ first: 'true' }, { names: ['shop', 'cart'], service });
    const cart = await run.raise('cart');
    const blocked = await run.pick('unblock');
    expect(blocked.ending.reason).toContain(`Incident ${cart.id} is already handling`);
    await run.api.takeOver(cart.id);
    await expect(run.pick('unblock')).rejects.toMatchObject({ status: 409 });

    const { runtime } = run.engine;
    const { state } = await runtime.boards.open(blocked.id);
    const ruleOf = (proposal) => ruleInForce(runtime, { state: { ...state, proposal }, all: () => [] });
    expect(ruleOf({ action: 'unblock', subjects: ['backend'] }).count).toBe(2);
    expect(ruleOf({ action: 'unblock' }).count).toBe(1);
  });

  it('is refused at once under a hold, with the command that releases it', async () => {
    const run = await runFixes({ first: 'exit 1', other: MENDS }, { runbook: ['first'] });
    const failed = await run.approve(await run.raise('shop'));
    await run.api.takeOver(failed.id);
    const mine = `Release your hold and ask again: pizarra release ${failed.id}`;
    await expect(run.pick('other')).rejects.toThrow(mine);
    await expect(run.undo(failed)).rejects.toThrow(mine);
    const colleague = run.as({ ...APPROVER, name: 'ben@example.com' });
    await expect(colleague.followUp(failed.id, 'other')).rejects.toThrow(`--holder ${APPROVER.name}`);
    expect((await run.api.list()).incidents).toMatchObject([{ id: failed.id, needsPerson: true }]);

    await run.api.release(failed.id);
    expect(await run.pick('other')).toMatchObject({ after: failed.id, status: 'awaiting-approval' });
  });

  it('says how to get back the proposal that it withdrew, if it has none of its own', async () => {
    const run = await runFixes({ first: 'exit 1', other: MENDS }, { runbook: [] });
    for (let runs = 0; runs < 3; runs++) await run.approve(await run.pick('first'));
    const waiting = await run.pick('other');
    for (const { ending } of [await run.pick('first'), await run.pick('first')]) {
      expect(ending.reason).toContain('has run 3 times in the last hour');
      expect(ending.reason).toContain(`Incident ${waiting.id} had proposed other, which has been withdrawn.`);
      expect(ending.reason).toMatch(/pizarra investigate shop --action other$/);
    }
    expect((await run.pick('other')).proposal.action).toBe('other');
  });

  it('is only planned in observe mode', async () => {
    const run = await runFixes({ first: MENDS }, { service: () => ({ mode: 'observe' }) });
    expect(await run.pick('first')).toMatchObject({ proposal: null, runbook: { wouldPropose: { action: 'first' } } });
  });

  it('is opened by the sweeper if the request got no further than the link', async () => {
    let [isCutOff, wasCut] = [false, false];
    const aroundCall = async (call, send) => {
      if (isCutOff) throw Object.assign(new Error('cut off'), { name: 'AbortError' });
      const reply = await send();
      isCutOff = JSON.stringify(call).includes('look-again') && !wasCut;
      wasCut ||= isCutOff;
      return reply;
    };
    const run = await runFixes({ first: MENDS }, { runbook: [], taps: { aroundCall } });
    const stuck = await run.raise('shop');
    await expect(run.api.followUp(stuck.id)).rejects.toThrow();
    isCutOff = false;
    await run.sweep();
    expect((await run.api.list()).incidents).toMatchObject([
      { after: stuck.id, status: 'escalated' },
      { needsPerson: false },
    ]);
  });
});

describe('looking again', () => {
  it('prefers a fix that has not been tried, and joins an incident that is open', async () => {
    const run = await runFixes({ first: 'true', second: MENDS });
    const rejected = await run.reject(await run.raise('shop'));
    const again = await run.settled(await run.api.followUp(rejected.id));
    expect(again).toMatchObject({
      after: rejected.id,
      purpose: { kind: 'look-again' },
      proposal: { action: 'second' },
    });
    expect(await run.api.followUp(rejected.id)).toMatchObject({ id: again.id });
  });

  it('comes to an end', async () => {
    const run = await runFixes({ first: 'true' }, { runbook: [] });
    const at = run.clock.now().toISOString();
    const ids = Array.from({ length: LONGEST_CHAIN - 1 }, () => newIncidentId(run.clock.now()));
    for (const [place, id] of ids.entries()) {
      await run.engine.runtime.boards.lastSeen(id).write('test', {
        opened: { id, service: 'shop', at, since: at, after: ids[place - 1] },
        ending: { status: 'escalated', reason: 'Nothing helped.', at },
        next: ids[place + 1] && { incident: ids[place + 1] },
        closed: { at },
      });
    }
    const last = await run.settled(await run.api.followUp(ids[0]));
    expect(last.chain).toHaveLength(LONGEST_CHAIN);
    await expect(run.api.followUp(last.id)).rejects.toMatchObject({ status: 409 });
    expect(await run.pick('first')).toMatchObject({ after: null, status: 'awaiting-approval' });
  });
});
