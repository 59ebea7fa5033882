import { expect, it } from 'vitest';
import { termsOf } from '../../../shared/incident/terms.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { partitionOf } from '../../support/aws-tap.ts';
import { runOutage } from '../../support/outage.ts';

const reject = async (run, { id, proposal }, reason) => {
  await run.api.decide(id, { decision: 'reject', digest: proposal.digest, reason });
  return run.closed(id);
};

/** The alarm clears, and fires again so many minutes later. */
async function nextAlarm(run, minutes, name = 'a') {
  await run.raise(name, 'OK');
  run.clock.skip(minutes);
  run.town.spoil();
  return run.raise(name);
}

/** The first proposal of `a` has been rejected with "not now", and its Close waits for `letClose`. */
async function rejectedButNotFiled(names, serviceOf) {
  const { promise: mayClose, resolve: letClose } = Promise.withResolvers();
  let first;
  const aroundFunction = async (name, event, call) => {
    if (name === 'close' && event.incident === first.id) await mayClose;
    return call();
  };
  const run = await runOutage(names, serviceOf, { taps: { aroundFunction } });
  first = await run.raise('a');
  await run.api.decide(first.id, { decision: 'reject', digest: first.proposal.digest, reason: 'not now' });
  return { run, letClose };
}

it('shows nothing on the first proposal for a resource', async () => {
  const run = await runOutage(['a']);
  expect((await run.raise('a')).proposal.history).toBeUndefined();
});

it('does not propose a rejected fix again, to any service, and says who rejected it and why', async () => {
  const run = await runOutage(['a', 'b']);
  await reject(run, await run.raise('a'), 'the disk is full, do not restart');
  for (const incident of [await nextAlarm(run, 1), await run.raise('b')]) {
    expect(incident).toMatchObject({ status: 'escalated', proposal: null });
    expect(incident.ending.reason).toMatch(
      /rejected by approver@example.com .* ago .*: the disk is full, do not restart/,
    );
  }
});

it('counts a rejection whether the command was picked with no cause known, or proposed for a dependency', async () => {
  const run = await runOutage(['a']);
  const pick = async () => {
    run.town.mend();
    return run.proposed((await run.api.investigate({ service: 'a', action: 'restart' })).id);
  };
  const picked = await pick();
  expect(picked.proposal.subjects).toEqual(['a', 'backend']);
  await reject(run, picked, 'not during the sale');
  expect(await nextAlarm(run, 1)).toMatchObject({
    proposal: null,
    ending: { reason: expect.stringContaining('not during the sale') },
  });

  await reject(run, await nextAlarm(run, 61), 'the disk is full');
  await run.raise('a', 'OK');
  expect((await pick()).proposal.history.recent[0]).toMatchObject({ result: 'rejected', reason: 'the disk is full' });
});

it('knows of a rejection that Close has yet to file', async () => {
  const { run, letClose } = await rejectedButNotFiled(['a']);
  const [{ incident: id }] = (await run.api.deliverAlarm(alarmEvent('a-latency'))).alerts;
  const second = await run.until(id, ({ ending, proposal }) => ending || proposal).finally(letClose);
  expect(second.ending.reason).toContain('not now');
});

it('knows of a rejection that is not yet filed, although another incident has had the lock since', async () => {
  const withSpare = (town) => ({
    actions: { ...town.service().actions, spare: { type: 'command', command: ['true'] } },
  });
  const { run, letClose } = await rejectedButNotFiled(['a', 'b'], withSpare);
  await reject(run, await run.proposed((await run.api.investigate({ service: 'b', action: 'spare' })).id));
  const [{ incident: id }] = (await run.api.deliverAlarm(alarmEvent('b'))).alerts;
  const third = await run.until(id, ({ ending, proposal }) => ending || proposal).finally(letClose);
  expect(third).toMatchObject({ proposal: null, ending: { reason: expect.stringContaining('not now') } });
});

it('knows of a rejection that comes while the next incident is choosing its fix', async () => {
  let beforeLockReads = [];
  const aroundCall = async (call, send) => {
    if (partitionOf(call) === 'locks') await beforeLockReads.shift()?.();
    return send();
  };
  const run = await runOutage(['a', 'b'], undefined, { taps: { aroundCall } });
  const { id, proposal } = await run.raise('a');
  // The first read is for what happened before, and the second for who has the resource.
  beforeLockReads = [undefined, () => run.api.decide(id, { decision: 'reject', digest: proposal.digest })];
  const second = await run.raise('b');
  expect(second).toMatchObject({ proposal: null, ending: { reason: expect.stringContaining('not proposed again') } });
});

it('knows of a fix that was proposed and rejected while the next incident was planning its own', async () => {
  let beforeTakingLock;
  const aroundCall = async (call, send) => {
    const interlude = call.operation === 'PutItem' && partitionOf(call) === 'locks' && beforeTakingLock;
    if (interlude) {
      beforeTakingLock = undefined;
      await interlude();
    }
    return send();
  };
  const run = await runOutage(['a', 'b'], undefined, { taps: { aroundCall } });
  beforeTakingLock = async () => {
    const [{ incident }] = (await run.api.deliverAlarm(alarmEvent('a-latency'))).alerts;
    await run.api.decide(incident, { decision: 'reject', digest: (await run.proposed(incident)).proposal.digest });
  };
  const second = await run.raise('b');
  expect(second).toMatchObject({ proposal: null, ending: { reason: expect.stringContaining('not proposed again') } });
});

it('proposes a failed fix again when a person picks it, and shows the failure', async () => {
  const run = await runOutage(['a'], (town) => ({ actions: town.service({ fix: 'echo no space; exit 3' }).actions }));
  await run.approve(await run.raise('a'));
  const unasked = await nextAlarm(run, 20);
  expect(unasked.ending.reason).toMatch(/restart failed 20 min ago .*no space/);

  const { proposal } = await run.proposed((await run.api.followUp(unasked.id, 'restart')).id);
  expect(proposal.history).toMatchObject({ ran: 1, resolved: 0, recent: [{ action: 'restart', result: 'failed' }] });
});

it('proposes a fix again once it has worked since, or once its rejection is old', async () => {
  const run = await runOutage(['a']);
  await reject(run, await run.raise('a'), 'wait');
  const later = await nextAlarm(run, 61);
  expect(later.proposal.history.recent).toMatchObject([{ result: 'rejected', reason: 'wait' }]);

  const { id } = await reject(run, later, 'wait longer');
  await run.approve(await run.proposed((await run.api.followUp(id, 'restart')).id));
  expect((await nextAlarm(run, 1)).status).toBe('awaiting-approval');
});

it("counts the runs, and keeps people's words in view behind routine incidents", async () => {
  const run = await runOutage(['a']);
  const first = await run.approve(await run.raise('a'));
  await run.api.addNote(first.id, { text: 'It was\nthe <b>log</b> volume', realCause: 'disk-full' });
  for (let times = 0; times < 5; times++) await run.approve(await nextAlarm(run, 90));

  const { proposal } = await nextAlarm(run, 90);
  const lines = termsOf(proposal, run.clock.now());
  expect(lines).toContain('Earlier: restart ran 6 times, resolved 6.');
  expect(lines.at(-1)).toContain(
    'The real cause was disk-full. approver@example.com noted: It was the <b>log</b> volume',
  );
});

it('keeps apart what happened to another resource', async () => {
  const run = await runOutage(['a', 'b'], (town, name) =>
    name === 'b' ? { dependencies: { backend: { type: 'http', url: `${town.url}/backend/other` } } } : {},
  );
  await reject(run, await run.raise('a'), 'no');
  const { proposal } = await run.raise('b');
  expect([proposal.action, proposal.history]).toEqual(['restart', undefined]);
});
