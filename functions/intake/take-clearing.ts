import type { Alert } from '../../shared/alarms/alert.ts';
import { dataFaultOf } from '../../shared/alarms/no-data.ts';
import type { Delivery } from '../../shared/contract/routes.ts';
import { alertWrite, SUMMARY_KEY } from '../../shared/incident/alerts.ts';
import { member } from '../../shared/incident/board.ts';
import { recheckIsDue } from '../../shared/incident/waiting.ts';
import { wake } from '../executions.ts';
import { unclearedIn } from '../filing/clearing.ts';
import { fileIncident } from '../filing/file-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { needingPerson } from '../storage/incident-lists.ts';
import { claims } from '../storage/partitions.ts';
import type { Seen, SeenAlerts } from './seen-alerts.ts';

export type Taken = Required<Pick<Delivery['alerts'][number], 'incident' | 'result'>>;

/** Marks first and tells second, the reverse of a firing alert, so that of two that race one sees the other. */
export async function takeClearing(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const newest = await seen.mark(alerts);
  const { board, written } = await tellOfClearing(runtime, seen, service, alerts);
  await tellEnded(runtime, service, alerts, newest);
  return alerts.map((alert): [Alert, Taken] => {
    const isListed = board?.state[`alert:${alert.key}`] !== undefined;
    if (!board || !(isListed || newest.get(alert.key)?.incident === board.id))
      return [alert, { incident: null, result: 'quiet' }];
    return [alert, { incident: board.id, result: written.has(alert.key) || !isListed ? 'joined' : 'repeat' }];
  });
}

/** An incident that ended with these alarms firing shows that they have cleared, and no longer needs a person. */
async function tellEnded(runtime: Runtime, service: string, alerts: readonly Alert[], newest: Seen): Promise<void> {
  const cleared = alerts.filter(({ state }) => state === 'resolved');
  if (cleared.length === 0) return;
  const ids = new Set([
    ...cleared.flatMap(({ key }) => newest.get(key)?.incident ?? []),
    ...(await needingPerson(runtime.control, service)).map(({ id }) => id),
  ]);
  for (const id of ids) {
    const board = await runtime.boards.open(id);
    if (unclearedIn(board).length > 0) await fileIncident(runtime, board);
  }
}

/** Writes them to the service's open incident, if it has one, and wakes it once all its alarms have cleared. */
export async function tellOfClearing(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const written = new Set<string>();
  const claim = alerts.length > 0 ? await claims(runtime.control).get(service) : undefined;
  const board = claim && (await runtime.boards.open(claim.incident));
  if (!board?.state.opened || board.state.ending) return { written };

  for (const key of await addDataFaults(board, alerts)) written.add(key);
  for (let left = alerts; left.length > 0; ) {
    let write: ReturnType<typeof alertWrite> | undefined;
    await board.writeIf('intake', (state) => {
      write = state.ending ? undefined : alertWrite(board, left, runtime);
      return write?.fields;
    });
    for (const key of write?.written ?? []) written.add(key);
    left = write?.left ?? [];
  }
  if (alerts.some(({ key }) => !board.state[`alert:${key}`])) await clearSummary(runtime, seen, board);
  if (recheckIsDue(board, runtime.now())) await wake(runtime, board.id);
  return { board, written };
}

/**
 * A Grafana rule that loses its data stops firing too. The incident lists the loss beside the rule's own alert, so that
 * it waits for the data to return and does not take the silence for a recovery. One for each rule is enough for that.
 */
async function addDataFaults(board: Board, alerts: readonly Alert[]): Promise<string[]> {
  const added: string[] = [];
  const isOpenFault = (alert: Alert) => alert.state === 'insufficient-data' && dataFaultOf(alert);
  for (const alert of alerts.filter(isOpenFault)) {
    const isWanted = () => {
      const ofRule = board.all('alert').filter(({ name }) => name === alert.name);
      return ofRule.length > 0 && !ofRule.some((one) => one.key === alert.key || isOpenFault(one));
    };
    if (!isWanted()) continue;
    await board.writeIf('intake', (state) => (state.ending || !isWanted() ? {} : member('alert', alert.key, alert)));
    added.push(alert.key);
  }
  return added;
}

/** The summary clears once none of the alerts that it stands for fires. */
async function clearSummary(runtime: Runtime, seen: SeenAlerts, board: Board): Promise<void> {
  const field = `alert:${SUMMARY_KEY}` as const;
  const summary = board.state[field];
  if (summary?.state !== 'firing') return;
  if ((await seen.firingIn(board.id)).some(([key]) => !board.state[`alert:${key}`])) return;
  const cleared = { ...summary, state: 'resolved', at: runtime.now().toISOString() } as const;
  await board.writeIf('intake', (state) =>
    state.ending || state[field] !== summary ? {} : member('alert', SUMMARY_KEY, cleared),
  );
}
