import { expect, it } from 'vitest';
import { placeHold } from '../../../functions/resources/holds.ts';
import { holds } from '../../../functions/storage/partitions.ts';
import { fieldsOf, refusal } from '../../support/aws-tap.ts';
import { APPROVER } from '../../support/engine.ts';
import { runOutage } from '../../support/outage.ts';

const refused = (words) => ({ status: 409, message: expect.stringContaining(words) });
const person = (run, name) => run.as({ ...APPROVER, name });
const minutesLeft = (run, { until }) => Math.round((Date.parse(until) - run.clock.now()) / 60_000);

it("withdraws the leader's proposal for a person who takes over a follower, and pages nobody", async () => {
  const run = await runOutage(['a', 'b', 'c']);
  const [leader, follower, other] = [await run.raise('a'), await run.raise('b'), await run.raise('c')];
  await person(run, 'ana').takeOver(follower.id);
  await expect(run.approve(leader)).rejects.toMatchObject(refused('ana has already taken over'));

  for (const { id } of [leader, follower, other])
    expect(await run.closed(id)).toMatchObject({ status: 'escalated', takenOver: { by: 'ana' } });
  expect([run.town.runs(), run.heard()]).toEqual([0, ['approval-requested page', 'closed settled']]);
});

it('does not start an approved action once its resource is held', async () => {
  const aroundFunction = async (name, _event, call) => {
    // As a take-over leaves it that is cut off after its first write.
    const until = new Date(Date.now() + 3_600_000).toISOString();
    if (name === 'recheck')
      await placeHold(run.engine.runtime, [{ id: incident.proposal.resource }], { by: 'ana', until });
    return call();
  };
  const run = await runOutage(['a'], undefined, { taps: { aroundFunction } });
  const incident = await run.raise('a');
  const { ending, action } = await run.approve(incident);
  expect([ending.reason, action, run.town.runs()]).toEqual([expect.stringContaining('ana is handling'), null, 0]);
});

it('says so when the action on the resource has already started', async () => {
  let taken;
  const aroundFunction = async (name, _event, call) => {
    if (name === 'verify') taken ??= await run.api.takeOver(follower.id);
    return call();
  };
  const run = await runOutage(['a', 'b'], undefined, { taps: { aroundFunction } });
  const [leader, follower] = [await run.raise('a'), await run.raise('b')];
  expect((await run.approve(leader)).status).toBe('resolved');
  expect(taken.ending.reason).toContain(`restart of incident ${leader.id} had already started`);
});

it('holds what an incident blames although it had no fix for it', async () => {
  const run = await runOutage(['a', 'b'], (_town, name) => (name === 'a' ? { runbook: [] } : {}));
  await run.api.takeOver((await run.raise('a')).id);
  expect(await run.raise('b')).toMatchObject({ proposal: null, takenOver: { by: APPROVER.name } });
});

it('refuses a take-over of an incident that is resolved', async () => {
  const run = await runOutage(['a']);
  const { id } = await run.approve(await run.raise('a'));
  await expect(run.api.takeOver(id)).rejects.toMatchObject(refused('ended as resolved'));
  run.town.spoil();
  expect((await run.raise('a')).status).toBe('awaiting-approval');
});

it('lets no take-over that failed halfway hold the next outage, once its own incident has recovered', async () => {
  const aroundCall = (call, send) => (fieldsOf(call).includes('takenOver') ? refusal('Killed') : send());
  const run = await runOutage(['a'], undefined, { taps: { aroundCall } });
  const { id } = await run.raise('a');
  await expect(run.api.takeOver(id)).rejects.toMatchObject({ status: 503 });
  expect([...(await holds(run.engine.runtime.control).all())]).not.toEqual([]);
  run.town.mend();
  await run.raise('a', 'OK');
  expect((await run.closed(id)).status).toBe('recovered');

  run.town.spoil();
  expect(await run.raise('a-latency')).toMatchObject({ status: 'awaiting-approval', holds: [] });
  expect(run.heard().at(-1)).toBe('approval-requested page');
});

it('keeps a hold that was taken while the action ran, though that action resolves the incident', async () => {
  const aroundFunction = async (name, { incident }, call) => {
    if (name === 'verify') await run.api.takeOver(incident);
    return call();
  };
  const run = await runOutage(['a'], undefined, { taps: { aroundFunction } });
  expect((await run.approve(await run.raise('a'))).status).toBe('resolved');
  run.town.spoil();
  expect(await run.raise('a-latency')).toMatchObject({ proposal: null, takenOver: { by: APPROVER.name } });
});

it("cuts no colleague's hold short, by a shorter one or by a release", async () => {
  const run = await runOutage(['a']);
  const [ana, bo] = [person(run, 'ana'), person(run, 'bo')];
  const { id } = await run.raise('a');
  await ana.takeOver(id, '4h');
  const { takenOver, holds } = await bo.takeOver(id, '30m');
  expect([takenOver.by, holds.map((hold) => minutesLeft(run, hold))]).toEqual(['ana', [240, 30]]);

  expect((await bo.release(id)).holds).toMatchObject([{ by: 'ana' }]);
  await expect(bo.release(id)).rejects.toMatchObject(refused('held by ana'));
  run.clock.skip(60);
  expect(await run.raise('a')).toMatchObject({ proposal: null, takenOver: { by: 'ana' } });

  expect((await bo.release(id, 'ana')).holds).toEqual([]);
  expect(await run.api.report(id)).toContain('`bo` released the hold of `ana`');
  expect((await run.raise('a')).status).toBe('awaiting-approval');
});

it('lets only an approver release a hold', async () => {
  const run = await runOutage(['a']);
  const { id } = await run.api.takeOver((await run.raise('a')).id);
  const viewer = run.as({ name: 'viewer', may: new Set(['read']) });
  await expect(viewer.release(id, APPROVER.name)).rejects.toMatchObject({ status: 403 });
});

it.each([
  ['runs out', (run) => run.clock.skip(61)],
  ['is released', (run, id) => run.api.release(id).then(() => run.clock.skip(6))],
])('pages for no alarm during a hold, and for those that still fire once it %s', async (_how, endHold) => {
  const run = await runOutage(['a']);
  await run.api.takeOver((await run.raise('a')).id);
  await run.engine.settled();
  const during = await run.raise('a-latency');
  await run.raise('a', 'OK');
  await run.sweep();
  expect(run.heard()).toEqual(['approval-requested page', 'closed settled', 'closed settled']);
  expect(run.town.delivered.at(-1).title).toContain(`${APPROVER.name} is handling this`);

  await endHold(run, during.id);
  await run.sweep();
  expect(run.town.delivered.slice(3)).toMatchObject([{ kind: 'approval-requested' }]);
  expect(run.town.delivered.at(-1).lines).toContain('Alarms: a-latency.');
});

it("tells of a new alarm during a hold, though another service's notice has just named the outage", async () => {
  const run = await runOutage(['a', 'b']);
  await run.api.takeOver((await run.raise('a')).id);
  await run.engine.settled();
  await run.raise('b');
  await run.raise('a-latency');
  expect(run.town.delivered.at(-1).lines).toContain('Alarms: a-latency.');
  expect(run.heard().filter((one) => one.endsWith('page'))).toEqual(['approval-requested page']);
});

it('keeps a hold, and later acts, though the names of holder and resource are redacted', async () => {
  const run = await runOutage(['a'], undefined, { config: { redact: ['example.com', '127.0.0.1'] } });
  const { id } = await run.api.takeOver((await run.raise('a')).id);
  await run.engine.settled();
  await run.sweep();
  expect((await run.api.list()).incidents).toHaveLength(1);
  await run.api.release(id);
  expect((await run.approve(await run.raise('a'))).status).toBe('resolved');
});

it('pages for a fix that fails after its hold was released', async () => {
  const aroundFunction = async (name, { incident }, call) => {
    if (name === 'verify') await run.api.takeOver(incident).then(() => run.api.release(incident));
    return call();
  };
  const service = () => ({ fix: 'true', verify: { every: '1s', within: '1s' } });
  const run = await runOutage(['a'], service, { taps: { aroundFunction } });
  await run.approve(await run.raise('a'));
  expect(run.heard().at(-1)).toBe('closed page');
});

it('keeps quiet during a hold when the clock is set back a little', async () => {
  const run = await runOutage(['a']);
  await run.api.takeOver((await run.raise('a')).id);
  await run.engine.settled();
  run.clock.skip(-2);
  await run.sweep();
  expect(run.heard()).toEqual(['approval-requested page', 'closed settled']);
});

it('obeys a hold from a clock that was a year ahead, but does not keep quiet for it', async () => {
  const run = await runOutage(['a']);
  run.clock.skip(525_600);
  await run.api.takeOver((await run.raise('a')).id);
  await run.engine.settled();
  run.clock.skip(-525_600);
  const incident = await run.raise('a');
  expect([incident.proposal, incident.holds.length, run.heard().at(-1)]).toEqual([null, 1, 'closed page']);
});
