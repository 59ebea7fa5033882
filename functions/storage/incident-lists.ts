import { type IncidentSummary, incidentSummarySchema } from '../../shared/contract/incident.ts';
import type { ListQuery } from '../../shared/contract/routes.ts';
import { isFinal, isHealthy } from '../../shared/incident/records.ts';
import { summaryOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import { Partition } from './control.ts';
import type { Table } from './insert-only.ts';
import { openIncidents } from './partitions.ts';

type Filter = Pick<ListQuery, 'service' | 'status'>;

const BOARDS_AT_ONCE = 25;

/** Each combination of filters has a list of its own, so that a page costs the same however much is stored. */
function closedList(control: Table, { service = '', status }: Filter) {
  return new Partition(control, `closed#${status ?? ''}#${service}`, incidentSummarySchema);
}

/** By service and id. It stays short, as an incident leaves it once its trouble ends or a newer one takes its place. */
const personList = (control: Table) => new Partition(control, 'closed#person', incidentSummarySchema);

export async function fileAsClosed(control: Table, summary: IncidentSummary): Promise<void> {
  const { id, service, status, needsPerson } = summary;
  const filters: Filter[] = [{}, { service }, { status }, { service, status }];
  const key = `${service}#${id}`;
  await Promise.all([
    ...filters.map((filter) => closedList(control, filter).put(id, summary)),
    needsPerson ? personList(control).put(key, summary) : isHealthy(status) || personList(control).delete(key),
  ]);
}

/** The ended incidents whose trouble has not ended. */
export async function needingPerson(control: Table, service?: string): Promise<IncidentSummary[]> {
  const list = personList(control);
  return [...(await (service ? list.between(`${service}#`, `${service}#~`) : list.all())).values()];
}

export async function newestClosed(control: Table, service: string): Promise<IncidentSummary | undefined> {
  return (await closedList(control, { service }).list({ limit: 1 }))[0];
}

/** Newest first. */
export async function listIncidents(runtime: Runtime, query: ListQuery): Promise<IncidentSummary[]> {
  const found = await (query.needs ? listNeedingPerson(runtime, query) : listEvery(runtime, query));
  return found.sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, query.limit);
}

async function listNeedingPerson({ control }: Runtime, { service, status, before }: ListQuery) {
  const all = await needingPerson(control, service);
  return all.filter((summary) => (!status || summary.status === status) && (!before || summary.id < before));
}

async function listEvery(runtime: Runtime, query: ListQuery): Promise<IncidentSummary[]> {
  // Open ones first: Close files an incident before it leaves that list, so none is missed between the two reads.
  const open = await listOpen(runtime, query);
  const closed = !query.status || isFinal(query.status) ? await closedList(runtime.control, query).list(query) : [];
  return [...new Map([...open, ...closed].map((summary) => [summary.id, summary])).values()];
}

async function listOpen({ control, boards }: Runtime, query: ListQuery): Promise<IncidentSummary[]> {
  const { service, status, limit, before } = query;
  const rows = (await openIncidents(control).list({ before })).filter((row) => !service || row.service === service);
  const found: IncidentSummary[] = [];
  while (rows.length > 0 && found.length < limit) {
    const batch = await Promise.all(rows.splice(0, BOARDS_AT_ONCE).map((row) => boards.open(row.id)));
    const summaries = batch.filter((board) => board.state.opened).map(summaryOf);
    found.push(...summaries.filter((summary) => !status || summary.status === status));
  }
  return found;
}
