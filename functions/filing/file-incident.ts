import { allFinished } from '../../shared/batches.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import { openingOf, summaryOf } from '../../shared/incident/view.ts';
import { SeenAlerts } from '../intake/seen-alerts.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { fileAsClosed, needingPerson, newestClosed } from '../storage/incident-lists.ts';
import { countIncident } from '../track-record/count-incident.ts';
import { clearedAt } from './clearing.ts';
import { remember } from './memory.ts';
import { whileMarkedUnfiled } from './unfiled.ts';

const WRITER = 'filing';

/**
 * Brings all that is kept about an ended incident, outside its blackboard, up to date. Close calls it, and so does
 * whoever writes to the incident afterwards. It can be repeated, and does nothing for an incident that has not ended.
 */
export async function fileIncident(runtime: Runtime, board: Board): Promise<void> {
  if (!board.state.opened || !board.state.ending) return;
  const at = await clearedAt(runtime, board);
  if (at && !board.state.cleared) await amend(runtime, board, (state) => (state.cleared ? {} : { cleared: { at } }));
  else await copyOut(runtime, board);
  await retireReplaced(runtime, openingOf(board).service);
}

function amend(runtime: Runtime, board: Board, change: (state: IncidentState) => IncidentState): Promise<void> {
  return whileMarkedUnfiled(runtime, board, async () => {
    await board.writeIf(WRITER, change);
    await copyOut(runtime, board);
  });
}

/** Two callers can race, and the older copy can land last. So each looks afterwards, and copies again if it was behind. */
async function copyOut(runtime: Runtime, board: Board): Promise<void> {
  for (let copied: number | undefined; copied !== board.head.seq; await board.refresh()) {
    copied = board.head.seq;
    await allFinished<unknown>([fileAsClosed(runtime.control, summaryOf(board)), remember(runtime, board)]);
    // Last, since the backfill takes an incident that is counted to have been filed.
    await countIncident(runtime, board);
  }
}

/** One outage needs one person: an older incident gives way to the service's newest, unless it has alarms of its own that fire. */
async function retireReplaced(runtime: Runtime, service: string): Promise<void> {
  const waiting = await needingPerson(runtime.control, service);
  const newest = waiting.length > 0 ? await newestClosed(runtime.control, service) : undefined;
  const older = waiting.filter(({ id }) => newest && id < newest.id);
  if (!newest || older.length === 0) return;
  const seen = [...(await new SeenAlerts(runtime, service).all()).values()];
  for (const { id } of older) {
    if (seen.some(({ incident, state }) => incident === id && state === 'firing')) continue;
    const board = await runtime.boards.open(id);
    if (!board.state.ending) continue;
    await amend(runtime, board, (state) => (state.replacedBy ? {} : { replacedBy: { incident: newest.id } }));
  }
}
