import { describe, expect, it } from 'vitest';
import { APPROVER } from '../../../support/engine.ts';
import { MENDS, runFixes } from './outage.ts';

describe('an undo', () => {
  it('runs once, with an approval of its own, and is resolved if no check fails', async () => {
    const run = await runFixes({ mend: MENDS });
    const fixed = await run.approve(await run.raise('shop'));
    await run.raise('shop', 'OK');
    run.clock.skip(3 * 24 * 60);
    const undo = await run.undo(fixed);
    expect(undo).toMatchObject({ after: fixed.id, status: 'awaiting-approval', alerts: [] });
    expect(undo.proposal).toMatchObject({
      undoes: fixed.id,
      chosenBy: APPROVER.name,
      resource: fixed.proposal.resource,
    });
    expect(await run.api.undo(fixed.id)).toMatchObject({ id: undo.id });
    expect(run.ran()).toEqual(['mend']);

    expect(await run.approve(undo)).toMatchObject({ status: 'resolved' });
    expect(run.ran()).toEqual(['mend', 'un-mend']);
    await expect(run.undo(fixed)).rejects.toThrow(`mend was undone already, in incident ${undo.id}.`);
    await expect(run.undo(undo)).rejects.toThrow('itself an undo');
  });

  it('withdraws the next fix, and pages if the service is still down after it', async () => {
    const run = await runFixes({ first: 'true', second: MENDS });
    const failed = await run.approve(await run.raise('shop'));
    const undo = await run.undo(failed);
    expect(await run.settled(failed.next)).toMatchObject({ outcome: { result: 'withdrawn' }, next: undo.id });
    expect(await run.approve(undo)).toMatchObject({ status: 'escalated', next: null, needsPerson: true });
    expect(run.heard().at(-1)).toBe('closed page');
  });

  it('is refused after a later action on the resource, until that has been undone', async () => {
    const run = await runFixes({ first: 'exit 1', second: MENDS });
    const failed = await run.approve(await run.raise('shop'));
    const fixed = await run.approve(await run.settled(failed.next));
    const reason = expect.stringContaining(`changed since, by second in incident ${fixed.id}`);
    expect((await run.settled(failed)).undo).toEqual({ offered: false, reason });
    await expect(run.undo(failed)).rejects.toMatchObject({ status: 409, message: reason });

    await run.approve(await run.undo(fixed));
    await run.approve(await run.undo(failed));
    expect(run.ran()).toEqual(['first', 'second', 'un-second', 'un-first']);
  });

  it('needs its own two approvals, as the next fix does', async () => {
    const run = await runFixes({ first: 'exit 1', second: MENDS }, { service: () => ({ approval: { count: 2 } }) });
    async function approveTwice({ id, proposal: { digest } }) {
      const approveAs = (person) =>
        run.as({ ...APPROVER, name: person, person }).decide(id, { decision: 'approve', digest });
      await approveAs('ana@example.com');
      expect(await run.settled(id)).toMatchObject({ status: 'awaiting-approval', approvals: [{}] });
      await approveAs('ben@example.com');
      return run.closed(id);
    }
    const failed = await approveTwice(await run.raise('shop'));
    const fixed = await approveTwice(await run.settled(failed.next));
    await approveTwice(await run.undo(fixed));
    expect(run.ran()).toEqual(['first', 'second', 'un-second']);
  });

  it('pages nobody when it expires on a service that is well', async () => {
    const run = await runFixes({ mend: MENDS });
    const undo = await run.undo(await run.approve(await run.raise('shop')));
    run.clock.skip(24 * 60);
    await expect(run.approve(undo)).rejects.toThrow('expired');
    expect(await run.closed(undo.id)).toMatchObject({ status: 'expired', needsPerson: false });
    expect(run.heard().at(-1)).toBe('closed settled');
  });
});
