import { expect, it } from 'vitest';
import { Partition } from '../../../functions/storage/control.ts';
import { listIncidents } from '../../../functions/storage/incident-lists.ts';
import { readStats } from '../../../functions/track-record/stats.ts';
import { summaryOf } from '../../../shared/incident/view.ts';
import { refusal, tableOf } from '../../support/aws-tap.ts';
import { writeEndedIncident } from '../../support/ended-incident.ts';
import { MINUTE, NOW, note, openStore } from './store.ts';

/** As version 0.1 left it: the summary in the list of closed incidents, and any note on the blackboard alone. */
async function storeAsReleased({ runtime }, count) {
  const boards = Array.from({ length: count }, async (_, n) => {
    const board = await writeEndedIncident(runtime, { ms: NOW - n * MINUTE, end: 'resolved', service: `s${n % 4}` });
    const { id, service, status, openedAt, evidence, diagnosis, proposal, follows, ending } = summaryOf(board);
    const summary = { id, service, status, openedAt, evidence, diagnosis, proposal, follows, ending };
    await new Partition(runtime.control, 'closed##').put(id, summary);
    if (n % 10 === 0) await board.write('api', note({ realCause: 'disk-full' }));
    return board;
  });
  return Promise.all(boards);
}

it('counts what an earlier version stored, with its notes, in steps, and says so until it is done', async () => {
  const store = await openStore();
  const boards = await storeAsReleased(store, 30);
  expect(await store.stats(0, 0)).toMatchObject({ complete: false, incidents: 25, wrong: 3 });
  await store.change(boards[29], note({ right: true }));
  expect(await store.stats(0, 0)).toMatchObject({ complete: true, incidents: 30, wrong: 3, right: 1, resolved: 30 });

  const tables = new Set();
  store.tap = (call, send) => tables.add(tableOf(call)) && send();
  expect(await store.stats(0, 0)).toMatchObject({ complete: true, incidents: 30 });
  expect([...tables]).toEqual(['Control']);
});

it('counts without a configuration, and leaves the filing for when there is one', async () => {
  const store = await openStore();
  await storeAsReleased(store, 1);
  const filedVerdict = async () => (await listIncidents(store.runtime, { limit: 1 }))[0].judgement?.verdict;
  const unconfigured = { ...store.runtime, config: { ...store.runtime.config, services: {} } };
  const counted = { complete: true, incidents: 1, wrong: 1 };
  expect(await readStats(unconfigured, { since: new Date(0) })).toMatchObject(counted);
  expect(await filedVerdict()).toBeUndefined();
  expect(await store.stats()).toMatchObject(counted);
  expect(await filedVerdict()).toBe('wrong');
});

it.each(['stats#incidents', 'stats#changed', 'stats#backfill'])('goes on after a crash at %s', async (partition) => {
  const store = await openStore();
  await storeAsReleased(store, 3);
  store.tap = (call, send) => (call.input.Item?.pk.S === partition ? refusal('Crash') : send());
  await expect(store.stats()).rejects.toThrow('Crash');
  store.tap = undefined;
  for (const stats of await Promise.all([store.stats(), store.stats()]))
    expect(stats).toMatchObject({ complete: true, incidents: 3, wrong: 1 });
});
