import type { Alert } from '../../shared/alarms/alert.ts';
import { isNews, isResent, isRestarted } from '../../shared/alarms/news.ts';
import { groupBy } from '../../shared/batches.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { verifyingSince } from '../../shared/incident/rounds.ts';
import { lastNotice } from '../../shared/incident/told.ts';
import { wake } from '../executions.ts';
import { hasAnyChannel } from '../notices/destinations.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { looseEnds, type SeenAlert } from '../storage/partitions.ts';
import { graceOf } from './grace.ts';
import { openOrJoin } from './open-incident.ts';
import { isHeardAgain, type SeenAlerts } from './seen-alerts.ts';
import type { Taken } from './take-clearing.ts';

/** Puts the alerts that need an incident into one. Starting it, and marking the alerts as seen, is for the caller. */
export async function takeFiring(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const { wanted, repeats, since } = await sift(runtime, seen, service, alerts);
  const taken = new Map([...repeats].map(([key, incident]): [string, Taken] => [key, { incident, result: 'repeat' }]));
  const placed = new Map<Board, Alert[]>();

  for (let left: readonly Alert[] = wanted; left.length > 0; ) {
    const placement = await openOrJoin(runtime, { service, alerts: left, since });
    const { board, written } = placement;
    left = placement.left;
    if (!board) break;
    placed.set(board, [...(placed.get(board) ?? []), ...placement.placed]);
    const [opener] = placement.opened ? written : [];
    for (const { key } of placement.placed)
      taken.set(key, {
        incident: board.id,
        result: key === opener ? 'opened' : written.has(key) ? 'joined' : 'repeat',
      });
    if (placement.opened) runtime.log.count('IncidentsOpened');
    else if (breaksSilence(board, written)) await wake(runtime, board.id);
  }

  // A copy of any other was taken while this call was on its way.
  const known = await seen.read(alerts.filter(({ key }) => !taken.has(key)));
  const resultOf = ({ key }: Alert): Taken =>
    taken.get(key) ?? { incident: known.get(key)?.incident ?? null, result: 'repeat' };
  return { taken: alerts.map((alert) => [alert, resultOf(alert)] as const), placed };
}

/** Parts the alerts that need an incident from the repeats, which are each given the incident that had them. */
async function sift(runtime: Runtime, seen: SeenAlerts, service: string, alerts: readonly Alert[]) {
  const now = runtime.now();
  const repeats = new Map<string, string | null>();
  // A storm is mostly copies. One that is on a running incident's blackboard needs no call: Close will mark it.
  const open = runtime.boards.lastSeenOpen(service);
  for (const alert of alerts) {
    const listed = open?.state.diagnosis && open.state[`alert:${alert.key}`];
    if (listed && !isResent(alert) && !alert.outlived && !isNews(alert, listed, now)) repeats.set(alert.key, open.id);
  }

  const rest = alerts.filter((alert) => !repeats.has(alert.key));
  const known = await seen.read(rest);
  const wanted: Alert[] = [];
  const stillFiring: [Alert, SeenAlert][] = [];
  for (const alert of rest) {
    const before = known.get(alert.key);
    if (!before || (isNews(alert, before, now) && !isRestarted(alert, before))) wanted.push(alert);
    else if (before.state === 'firing' && before.incident) stillFiring.push([alert, before]);
    else repeats.set(alert.key, before.incident ?? null);
  }

  let since: string | undefined;
  const allOld = wanted.length === 0;
  const toMark: Alert[] = [];
  for (const [incident, group] of groupBy(stillFiring, ([, before]) => before.incident ?? '')) {
    const board = await runtime.boards.open(incident);
    const grace = await graceOf(runtime, board);
    const { ending } = board.state;
    const untold = hasAnyChannel(runtime.config) && mayBeUntold(board);
    if (untold) await looseEnds(runtime.control).put(incident, { id: incident, untold });
    for (const [alert, before] of group) {
      const restarted = isNews(alert, before, now);
      if (restarted && ending && isHealthy(ending.status) && alert.at > ending.at) wanted.push(alert);
      else if (grace?.isOverFor(alert)) {
        wanted.push({ ...alert, at: restarted ? alert.at : before.at, outlived: incident });
        // What was logged before the fix belongs to the fault that it mended.
        if (allOld && ending && isHealthy(ending.status) && new Date(ending.at) < now) since = verifyingSince(board);
      } else {
        repeats.set(alert.key, incident);
        if (restarted || untold || isHeardAgain(alert, before)) toMark.push(alert);
      }
    }
  }
  await seen.mark(toMark);
  return { wanted, repeats, since };
}

/** It closed when there was no channel at all, or under version 0.1, which kept no receipts and tried nothing again. */
function mayBeUntold(board: Board): boolean {
  const last = lastNotice(board);
  return board.state.closed !== undefined && last?.state !== 'sent' && last?.urgency === undefined;
}

/** An alarm of a new name has joined an incident whose notice is being held back, by itself or by its leader. */
function breaksSilence(board: Board, written: ReadonlySet<string>): boolean {
  if (!board.state.follows && lastNotice(board)?.state !== 'withheld') return false;
  const isNew = ({ key }: Alert) => written.has(key) && board.historyOf(`alert:${key}`).length === 1;
  const listed = board.all('alert');
  return listed.filter(isNew).some(({ name }) => listed.every((other) => other.name !== name || isNew(other)));
}
