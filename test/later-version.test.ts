import { expect, it } from 'vitest';
import * as z from 'zod';
import { renderIncident, renderList } from '../cli/render/incident.ts';
import { headlineOf } from '../console/causes.ts';
import { Partition } from '../functions/storage/control.ts';
import { configProblems } from '../shared/config/problems.ts';
import { titleOf } from '../shared/views/title.ts';
import { runOutage } from './support/outage.ts';

/** An incident of this version, which a later one has then written to. */
async function withLaterWrites() {
  const run = await runOutage(['shop'], () => ({ runbook: [] }));
  const incident = await run.raise('shop');
  const later = await run.engine.runtime.boards.of(incident.id, z.object({}).catchall(z.unknown())).refresh();
  const [{ data: known, ...filed }] = incident.evidence.filter(({ data }) => data?.kind === 'http');
  const evidence = (id, more) => ({ [`evidence:${id}`]: { ...filed, id, probe: id, ok: false, ...more } });
  const diagnosis = { ...incident.diagnosis, cause: 'partition-offline', subject: 'events' };
  const writes = {
    ...evidence('dependency:events', { tool: 'check_brokers', data: { kind: 'kafka', offline: [3, 7] } }),
    ...evidence('dependency:newer', { data: { ...known, unmet: ['headers'] } }),
    diagnosis: { ...diagnosis, alternatives: [{ ...diagnosis, cause: 'isr-shrunk' }] },
    'note:1': { by: 'a', at: filed.at, realCause: 'isr-shrunk' },
  };
  await later.write('later', writes);
  return { ...run, id: incident.id, writes };
}

it('a cause, a tool and a kind of evidence that are not known are kept, and shown', async () => {
  const { api, id } = await withLaterWrites();
  const incident = await api.incident(id);
  expect(incident).toMatchObject({ diagnosis: { cause: 'partition-offline' }, notes: [{ realCause: 'isr-shrunk' }] });
  const [events, newer] = incident.evidence.slice(-2);
  expect(events.data).toEqual({ kind: 'unknown', was: 'kafka', fields: { offline: [3, 7] } });
  // No rule may read it as the kind that it no longer fits.
  expect(newer.data).toMatchObject({ kind: 'unknown', was: 'http', fields: { unmet: ['headers'] } });
  expect([headlineOf(incident), titleOf(events)]).toEqual(['events was affected by partition offline', 'Kafka events']);
  expect(renderIncident(incident)).toMatch(/offline: \[3,7\].*Diagnosis: partition-offline.*Or: isr-shrunk/s);
  expect(await api.report(id)).toContain('partition-offline');
});

it("a later version's incident does not break its page of the list", async () => {
  const { api, engine, id, writes } = await withLaterWrites();
  const list = new Partition(engine.runtime.control, 'closed##', z.looseObject({}));
  const evidence = [{ id: 'dependency:events', tool: 'check_brokers', status: 'found' }];
  await list.put(id, { ...(await list.get(id)), diagnosis: writes.diagnosis, evidence });
  expect(renderList((await api.list()).incidents)).toContain('partition-offline (confirmed)');
});

it('this version still writes, and is configured with, only what it knows', async () => {
  const { api, engine, id, writes } = await withLaterWrites();
  const board = await engine.runtime.boards.open(id);
  for (const [field, value] of Object.entries(writes)) {
    await expect(board.write('test', { [field]: value })).rejects.toThrow(`"${field}" is not valid`);
  }
  await expect(api.addNote(id, { realCause: 'isr-shrunk' })).rejects.toThrow('realCause');
  const runbook = [{ cause: 'isr-shrunk', notes: 'a' }];
  expect(configProblems({ services: { a: { logs: [{ group: 'a' }], runbook } } })).toHaveLength(1);
});
