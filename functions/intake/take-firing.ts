import type { Alert } from '../../shared/alarms/alert.ts';
import { isNews, isResent, isRestarted } from '../../shared/alarms/news.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { verifyingSince } from '../../shared/incident/rounds.ts';
import { lastNotice } from '../../shared/incident/told.ts';
import { wake } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import type { SeenAlert } from '../storage/partitions.ts';
import { groupBy } from './batches.ts';
import { graceOf } from './grace.ts';
import { openOrJoin } from './open-incident.ts';
import { isHeardAgain, type SeenAlerts } from './seen-alerts.ts';
import type { Taken } from './take-clearing.ts';

/** Puts the alerts that need an incident into one. Starting it, and marking the alerts as seen, is for the caller. */
export async function takeFiring(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const taken = new Map<Alert, Taken>();
  const placed = new Map<Board, Alert[]>();
  const { wanted, repeats, since } = await sift(runtime, seen, service, alerts);
  for (const [alert, incident] of repeats) taken.set(alert, { incident, result: 'repeat' });

  const given = new Map(alerts.map((alert) => [alert.key, alert]));
  for (let left: readonly Alert[] = wanted; left.length > 0; ) {
    const placement = await openOrJoin(runtime, { service, alerts: left, since });
    const { board, written } = placement;
    left = placement.left;
    if (!board) break;
    placed.set(board, [...(placed.get(board) ?? []), ...placement.placed]);
    const [opener] = placement.opened ? written : [];
    for (const alert of placement.placed) {
      const result = alert.key === opener ? 'opened' : written.has(alert.key) ? 'joined' : 'repeat';
      taken.set(given.get(alert.key) ?? alert, { incident: board.id, result });
    }
    if (placement.opened) runtime.log.count('IncidentsOpened');
    else if (breaksSilence(board, written)) await wake(runtime, board.id);
  }

  // A copy of these was taken while this call was on its way.
  const overtaken = alerts.filter((alert) => !taken.has(alert));
  const known = await seen.read(overtaken);
  for (const alert of overtaken)
    taken.set(alert, { incident: known.get(alert.key)?.incident ?? null, result: 'repeat' });
  return { taken, placed };
}

/** Parts the alerts that need an incident from the repeats, which are each given the incident that had them. */
async function sift(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const now = runtime.now();
  const repeats = new Map<Alert, string | null>();
  // A storm is mostly copies. One that is on a running incident's blackboard needs no call: Close will mark it.
  const open = runtime.boards.lastSeenOpen(service);
  for (const alert of alerts) {
    const listed = open?.state.diagnosis && open.state[`alert:${alert.key}`];
    if (listed && !isResent(alert) && !alert.outlived && !isNews(alert, listed, now)) repeats.set(alert, open.id);
  }

  const rest = alerts.filter((alert) => !repeats.has(alert));
  const known = await seen.read(rest);
  const wanted: Alert[] = [];
  const stillFiring: [Alert, SeenAlert][] = [];
  for (const alert of rest) {
    const before = known.get(alert.key);
    if (!before || (isNews(alert, before, now) && !isRestarted(alert, before))) wanted.push(alert);
    else if (before.state === 'firing' && before.incident) stillFiring.push([alert, before]);
    else repeats.set(alert, before.incident ?? null);
  }

  let since: string | undefined;
  const allOld = wanted.length === 0;
  const toMark: Alert[] = [];
  for (const [incident, group] of groupBy(stillFiring, ([, before]) => before.incident ?? '')) {
    const board = await runtime.boards.open(incident);
    const grace = await graceOf(runtime, board);
    const { ending } = board.state;
    for (const [alert, before] of group) {
      const restarted = isNews(alert, before, now);
      if (restarted && ending && isHealthy(ending.status) && alert.at > ending.at) wanted.push(alert);
      else if (grace?.isOverFor(alert)) {
        wanted.push({ ...alert, at: restarted ? alert.at : before.at, outlived: incident });
        // What was logged before the fix belongs to the fault that it mended.
        if (allOld && ending && isHealthy(ending.status) && new Date(ending.at) < now) since = verifyingSince(board);
      } else {
        repeats.set(alert, incident);
        if (restarted || isHeardAgain(alert, before)) toMark.push(alert);
      }
    }
  }
  await seen.mark(toMark);
  return { wanted, repeats, since };
}

/** An alarm of a new name has joined an incident whose notice is being held back, by itself or by its leader. */
function breaksSilence(board: Board, written: ReadonlySet<string>): boolean {
  if (!board.state.follows && lastNotice(board)?.state !== 'withheld') return false;
  const isNew = ({ key }: Alert) => written.has(key) && board.historyOf(`alert:${key}`).length === 1;
  const listed = board.all('alert');
  return listed.filter(isNew).some(({ name }) => listed.every((other) => other.name !== name || isNew(other)));
}
