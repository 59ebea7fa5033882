import { expect, it } from 'vitest';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { startTown } from '../../support/town.ts';

/** Services that all alarm at once over one dead backend. */
async function outage(count, serviceOf = (town) => town.service()) {
  const town = await startTown(['db', 'db0', 'db1', 'db2']);
  const names = Array.from({ length: count }, (_, n) => `service-${n}`);
  const services = Object.fromEntries(names.map((name, n) => [name, serviceOf(town, n)]));
  const run = await runEngine({ services, notify: town.notify });
  await Promise.all(names.map((name) => run.api.deliverAlarm(alarmEvent(name))));
  await run.engine.settled();
  const { incidents } = await run.api.list();
  const leaders = incidents.filter((incident) => incident.proposal);
  const ends = () => Promise.all(incidents.map(({ id }) => run.closed(id)));
  const decide = (decision) =>
    run.api.decide(leaders[0].id, { decision, digest: leaders[0].proposal.digest }).then(ends);
  return { ...run, town, names, incidents, leaders, decide };
}

it('gives fifteen services one proposal, one notice and one action, and verifies each', async () => {
  const { town, names, incidents, leaders, decide } = await outage(15);
  expect(leaders).toHaveLength(1);
  expect(incidents.filter((incident) => incident.follows === leaders[0].id)).toHaveLength(14);
  expect(town.notices).toHaveLength(1);
  expect(town.notices[0].services.toSorted()).toEqual(names.toSorted());

  for (const { status, verification } of await decide('approve'))
    expect([status, verification.at(-1).streak]).toEqual(['resolved', 2]);
  expect(town.runs()).toBe(1);
  expect(town.notices.map((notice) => notice.kind)).toEqual(['approval-requested', 'closed']);
});

it('ends the followers of a rejected proposal with it, and tells people once', async () => {
  const { town, api, incidents, leaders, decide } = await outage(3);
  const follower = incidents.find((incident) => incident.follows);
  const early = api.decide(follower.id, { decision: 'approve', digest: leaders[0].proposal.digest });
  await expect(early).rejects.toThrow(`follows ${leaders[0].id}`);
  expect((await decide('reject')).map((incident) => incident.status)).toEqual(['rejected', 'rejected', 'rejected']);
  expect(town.notices).toHaveLength(2);
});

it('escalates a follower that the shared fix does not mend', async () => {
  const town = await startTown();
  const endpoints = [{ url: `${town.url}/health` }, { url: `${town.url}/orders/never` }];
  const services = {
    first: town.service(),
    stuck: town.service({ endpoints, verify: { passes: 1, every: '1s', within: '2s' } }),
  };
  // The pauses put the follower's end after the leader's.
  const run = await runEngine({ services, notify: town.notify }, { skipWaits: false });
  const { id, proposal } = await run.proposed((await run.api.investigate({ service: 'first' })).id);
  const stuck = await run.until(
    (await run.api.investigate({ service: 'stuck' })).id,
    (incident) => incident.follows === id,
  );
  await run.api.decide(id, { decision: 'approve', digest: proposal.digest });

  expect((await run.closed(stuck.id)).status).toBe('escalated');
  expect(town.notices.at(-1)).toMatchObject({ urgency: 'page', thread: stuck.id });
});

it('pages once for services that have no action for their dead backend', async () => {
  const { town, incidents } = await outage(4, (one) => one.service({ runbook: [] }));
  expect(incidents.map((incident) => incident.status)).toEqual(Array(4).fill('escalated'));
  expect(town.notices.map((notice) => notice.services.length)).toEqual([4]);
});

it('keeps services on different backends apart', async () => {
  const { leaders } = await outage(3, (town, n) => town.service({ backend: `db${n}` }));
  expect(leaders).toHaveLength(3);
});
