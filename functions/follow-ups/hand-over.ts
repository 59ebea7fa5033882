import { openingOf } from '../../shared/incident/view.ts';
import { startExecution } from '../executions.ts';
import { fileIncident } from '../filing/file-incident.ts';
import { listedIn } from '../intake/left-alarms.ts';
import { markPlaced } from '../intake/mark-placed.ts';
import { SeenAlerts } from '../intake/seen-alerts.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { claims, openIncidents } from '../storage/partitions.ts';
import { inheritedFrom, nextAfter } from './next-after.ts';

/**
 * Gets the follow-up that an ended incident names under way, and returns it. The one write of `next` has decided that
 * there is one. Each stage after it can be repeated, so whoever comes by finishes what a crash left:
 *
 *   write its opening -> list it -> pass it the service's claim -> pass it the alarms -> start its execution
 */
export async function handOver(runtime: Runtime, board: Board): Promise<Board | undefined> {
  const next = await nextAfter(runtime, board);
  if (!next || next.state.closed) return next;
  const { id, service, at } = openingOf(next);
  await openIncidents(runtime.control).put(id, { id, service, at, after: board.id });
  await passClaim(runtime, next);
  const inherited = listedIn(next).filter(({ state, outlived }) => state === 'firing' && outlived === board.id);
  const alerts = [...inherited, ...(await inheritedFrom(runtime, board))];
  await markPlaced(runtime, new SeenAlerts(runtime, service), next, alerts);
  if (next.all('evidence').length === 0) await startExecution(runtime, id);
  return next;
}

/** The service's alarms join the follow-up from now on, unless they have an open incident already. */
async function passClaim({ control, boards }: Runtime, next: Board): Promise<void> {
  const { service } = openingOf(next);
  const holder = (await claims(control).get(service))?.incident;
  if (next.state.ending || (holder && !(await boards.open(holder)).state.ending)) return;
  await claims(control).update(service, (claim) =>
    !claim || claim.incident === holder ? { incident: next.id } : undefined,
  );
}

/** For a follow-up that is listed and has no execution: goes on with it, if incident `after` came to name it. */
export async function resumeHandOver(runtime: Runtime, id: string, after: string): Promise<boolean> {
  const board = await runtime.boards.open(after);
  if (board.state.next?.incident !== id) return false;
  await fileIncident(runtime, board);
  await handOver(runtime, board);
  return true;
}
