import { expect, it } from 'vitest';
import { alertGroup } from '../../support/alarm-event.ts';
import { runOutage } from '../../support/outage.ts';

const withNoFix = (names, props) => runOutage(names, () => ({ runbook: [] }), props);
const needingPerson = async (run, query) =>
  (await run.api.list({ needs: 'person', ...query })).incidents.map(({ id }) => id);

it('needs a person until the last of its alarms has cleared, and then says when', async () => {
  const run = await runOutage(['a']);
  const { id, proposal } = await run.raise('a-errors');
  await run.raise('a-latency');
  await run.api.decide(id, { decision: 'reject', digest: proposal.digest });
  await run.closed(id);
  await run.raise('a-errors', 'OK');
  await run.raise('a-latency', 'INSUFFICIENT_DATA');
  expect(await needingPerson(run)).toEqual([id]);

  run.clock.skip(30);
  await run.raise('a-latency', 'OK');
  const incident = await run.api.incident(id);
  expect(incident).toMatchObject({ status: 'rejected', needsPerson: false });
  expect(Math.round((Date.parse(incident.clearedAt) - Date.parse(incident.ending.at)) / 60_000)).toBe(30);
  expect((await run.api.list()).incidents).toMatchObject([{ id, clearedAt: incident.clearedAt, needsPerson: false }]);
  expect([await needingPerson(run), (await run.api.audit(id)).ok]).toEqual([[], true]);
  expect(await run.api.report(id)).toContain('Its alarms cleared at');
});

it('sees the clearing of more alerts than an incident lists', async () => {
  const run = await withNoFix(['a']);
  const pods = Array.from({ length: 150 }, (_, pod) => ({ alertname: 'a-down', pod: `pod-${pod}` }));
  const resolved = pods.map((alert) => ({ ...alert, status: 'resolved' }));
  const [{ incident: id }] = (await run.api.deliverAlarm(alertGroup(...pods))).alerts;
  await run.closed(id);
  await run.api.deliverAlarm(alertGroup(...resolved.slice(0, -1)));
  expect(await needingPerson(run)).toEqual([id]);
  await run.api.deliverAlarm(alertGroup(...resolved.slice(-1)));
  expect(await needingPerson(run)).toEqual([]);
});

it.each([
  [{ fixed: true }, { markedFixed: { by: 'approver@example.com' }, needsPerson: false }],
  [{ falseAlarm: true }, { judgement: { verdict: 'false-alarm' }, needsPerson: false }],
  [{ realCause: 'disk-full' }, { judgement: { verdict: 'wrong', realCause: 'disk-full' }, needsPerson: true }],
  [{ realCause: 'dependency-down' }, { judgement: { verdict: 'right' }, needsPerson: true }],
  [{ text: 'Looking.' }, { judgement: null, needsPerson: true }],
])('shows the note %j on the page and in the lists', async (note, expected) => {
  const run = await withNoFix(['a']);
  const { id } = await run.raise('a');
  expect(await run.api.addNote(id, note)).toMatchObject(expected);
  expect((await run.api.list({ status: 'escalated' })).incidents).toMatchObject([expected]);
  expect(await needingPerson(run)).toEqual(expected.needsPerson ? [id] : []);
});

it('lists the newest of many notes that come at once', async () => {
  const run = await withNoFix(['a']);
  const { id } = await run.raise('a');
  await Promise.all(Array.from({ length: 6 }, (_, index) => run.api.addNote(id, { right: index % 2 === 0 })));
  expect((await run.api.list()).incidents[0].judgement).toEqual((await run.api.incident(id)).judgement);
});

it.each([
  [{ fixed: true }, 409, 'still open'],
  [{ right: true, realCause: 'disk-full' }, 400, 'cannot be right'],
  [{ right: true, falseAlarm: true }, 400, 'both right and a false alarm'],
])('refuses the note %j on a waiting incident', async (note, status, words) => {
  const run = await runOutage(['a']);
  const { id } = await run.raise('a');
  await expect(run.api.addNote(id, note)).rejects.toMatchObject({ status, message: expect.stringContaining(words) });
  expect((await run.api.incident(id)).notes).toEqual([]);
});

it('can be claimed after its end, and the list says by whom until they release it', async () => {
  const run = await withNoFix(['a']);
  const { id } = await run.raise('a');
  const holds = async () => (await run.api.list({ needs: 'person' })).incidents[0].holds;
  await run.api.takeOver(id);
  expect(await holds()).toMatchObject([{ by: 'approver@example.com' }]);
  await run.api.release(id);
  expect(await holds()).toEqual([]);
});

it("gives way to the service's next incident, unless an alarm of its own still fires", async () => {
  const run = await withNoFix(['a', 'b']);
  const byHand = await run.closed((await run.api.investigate({ service: 'a' })).id);
  const other = await run.raise('b');
  const [first, second] = [await run.raise('a-errors'), await run.raise('a-latency')];
  expect(await run.api.incident(byHand.id)).toMatchObject({ replacedBy: first.id, needsPerson: false });
  expect(await needingPerson(run)).toEqual([second.id, first.id, other.id]);
  expect(await needingPerson(run, { service: 'a', before: second.id })).toEqual([first.id]);
});

it('shows on a leader every service that it affects, and how each follower ended', async () => {
  const run = await runOutage(['a', 'b', 'c']);
  const leader = await run.raise('a');
  const follower = await run.raise('b');
  expect((await run.api.incident(leader.id)).affects).toEqual(['a', 'b', 'c']);
  await run.approve(leader);
  await run.closed(follower.id);
  expect((await run.api.incident(leader.id)).followers).toMatchObject([{ id: follower.id, status: 'resolved' }]);
});
