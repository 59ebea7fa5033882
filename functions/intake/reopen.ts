import { isRecent } from '../../shared/clock.ts';
import { findService } from '../../shared/config/config.ts';
import { holdOf } from '../../shared/incident/urgency.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { type LooseEnd, looseEnds } from '../storage/partitions.ts';
import { cleanSince, graceOf } from './grace.ts';
import { alarmsLeftBy } from './left-alarms.ts';
import { takeAlarms, takeAlertsOf } from './take-alarms.ts';

/** No sweep waits longer than this for an alarm that nobody holds. One that is sent again later is still judged. */
const WATCHED_FOR_MS = 2 * 86_400_000;

/**
 * Opens an incident for the alarms that have outlived a closed one, since CloudWatch never sends a firing alarm again
 * and others do so after hours. The loose end goes once nothing is left to wait for.
 */
export async function reopen(runtime: Runtime, { id, untold }: LooseEnd): Promise<void> {
  const board = await runtime.boards.open(id);
  const { ending } = board.state;
  const placed = !ending || (await placeAlarms(runtime, board));
  const stale = ending && !holdOf(board.state) && !isRecent(ending.at, runtime.now(), WATCHED_FOR_MS);
  if (!ending || (!untold && (placed || stale)))
    await looseEnds(runtime.control).update(id, (row) => (row?.untold === untold ? null : undefined));
}

/** Returns false while an alarm has time left. */
async function placeAlarms(runtime: Runtime, board: Board): Promise<boolean> {
  const grace = await graceOf(runtime, board);
  if (!grace) return true;
  const { service } = openingOf(board);
  const configured = findService(runtime.config, service);
  const firing = (await alarmsLeftBy(runtime, board)).filter((alert) => !cleanSince(runtime, board, alert.name));
  const alerts = firing.filter((alert) => grace.isOverFor(alert));

  if (configured) await takeAlertsOf(runtime, service, alerts);
  else await takeAlarms(runtime, { source: null, alerts });
  return alerts.length === firing.length;
}
