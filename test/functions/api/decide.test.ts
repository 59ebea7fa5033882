import { expect, it } from 'vitest';
import { APPROVER } from '../../support/engine.ts';
import { runShop, skippingClock } from '../../support/shop.ts';

const refused = (status, words) => ({ status, message: expect.stringContaining(words) });

it('counts exactly one of twenty decisions at once', async () => {
  const shop = await runShop();
  const { id, proposal } = await shop.propose();
  const decisions = Array.from({ length: 20 }, (_, n) => ({
    name: `person-${n}`,
    decision: n % 4 === 3 ? 'reject' : 'approve',
  }));
  const answers = await Promise.allSettled(
    decisions.map(({ name, decision }) =>
      shop.as({ ...APPROVER, name }).decide(id, { decision, digest: proposal.digest }),
    ),
  );

  const winners = decisions.filter((_, n) => answers[n].status === 'fulfilled');
  expect(winners).toHaveLength(1);
  expect(answers.filter((answer) => answer.reason?.status === 409)).toHaveLength(19);
  expect((await shop.closed(id)).outcome.by).toBe(winners[0].name);
  expect(shop.town.runs()).toBe(winners[0].decision === 'approve' ? 1 : 0);
});

it('wakes the workflow through its task token', async () => {
  const operations = [];
  const aroundCall = (call, send) => operations.push(call.operation) && send();
  const shop = await runShop({ taps: { aroundCall } });
  const incident = await shop.propose();
  expect(operations).not.toContain('SendTaskSuccess');
  await shop.approve(incident);
  expect(operations).toContain('SendTaskSuccess');
});

it('counts a decision that comes before the workflow has stored its token', async () => {
  const aroundFunction = async (name, event, call) => {
    if (name === 'await-approval') await shop.approve(await shop.api.incident(event.incident));
    return call();
  };
  const shop = await runShop({ taps: { aroundFunction } });
  expect((await shop.closed((await shop.raise()).incident)).status).toBe('resolved');
});

it('says why an early, stale or repeated decision does not count', async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const shop = await runShop({ taps: { aroundFunction: (_name, _event, call) => held.then(() => call()) } });
  const { incident: id } = await shop.raise();
  const guess = { id, proposal: { digest: 'f'.repeat(64) } };
  await expect(shop.approve(guess)).rejects.toMatchObject(refused(409, 'Nothing has been proposed yet'));
  release();
  const incident = await shop.proposed(id);
  await expect(shop.approve(guess)).rejects.toMatchObject(refused(409, 'digest'));
  await shop.reject(incident);
  await expect(shop.approve(incident)).rejects.toMatchObject(refused(409, 'has already rejected'));
});

it('holds expiry by the clock, before the workflow has woken', async () => {
  const clock = skippingClock();
  const shop = await runShop({ now: clock.now });
  const incident = await shop.propose();
  clock.skip(31);
  await expect(shop.approve(incident)).rejects.toMatchObject(refused(409, 'expired'));
  expect((await shop.closed(incident.id)).status).toBe('expired');
});

it('takes the name from the caller and never from the body, and lets a viewer only look', async () => {
  const shop = await runShop();
  const incident = await shop.propose();
  const viewer = shop.as({ name: 'viewer', may: new Set(['read']) });
  expect((await viewer.incident(incident.id)).status).toBe('awaiting-approval');
  const changes = [
    shop.approve(incident, viewer),
    viewer.takeOver(incident.id),
    viewer.addNote(incident.id, { text: 'x' }),
  ];
  for (const answer of await Promise.allSettled(changes)) expect(answer.reason?.status).toBe(403);
  await expect(shop.as(undefined).list()).rejects.toMatchObject({ status: 401 });

  const body = { decision: 'approve', digest: incident.proposal.digest, by: 'someone else' };
  expect((await shop.api.decide(incident.id, body)).outcome.by).toBe(APPROVER.name);
});

it('withdraws the proposal for a person who takes over, and holds new ones for the time given', async () => {
  const clock = skippingClock();
  const shop = await runShop({ now: clock.now });
  const incident = await shop.propose();
  await shop.api.takeOver(incident.id, '20m');
  expect(await shop.closed(incident.id)).toMatchObject({ status: 'escalated', outcome: { result: 'withdrawn' } });
  await expect(shop.approve(incident)).rejects.toMatchObject(refused(409, 'taken over'));

  const held = await shop.closed((await shop.raise()).incident);
  expect([held.proposal, held.ending.reason]).toEqual([null, expect.stringContaining('is handling this')]);
  clock.skip(21);
  expect((await shop.propose()).proposal.action).toBe('restart');
});

it('records notes after the end, and the sealed log still audits', async () => {
  const shop = await runShop();
  const incident = await shop.propose();
  await shop.reject(incident);
  await shop.engine.settled();
  const { notes } = await shop.api.addNote(incident.id, { text: 'A drill.', falseAlarm: true, realCause: 'no-fault' });
  expect(notes).toMatchObject([{ by: APPROVER.name, text: 'A drill.', falseAlarm: true, realCause: 'no-fault' }]);
  expect((await shop.api.audit(incident.id)).ok).toBe(true);
  await expect(shop.api.addNote(incident.id, {})).rejects.toMatchObject({ status: 400 });
});
