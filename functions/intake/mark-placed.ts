import type { Alert } from '../../shared/alarms/alert.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import type { SeenAlerts } from './seen-alerts.ts';
import { tellOfClearing } from './take-clearing.ts';

/** Records that these firing alerts are in that incident. */
export async function markPlaced(runtime: Runtime, seen: SeenAlerts, board: Board, placed: readonly Alert[]) {
  const newest = await seen.mark(placed, board.id);
  // A clearing may have come by while there was no incident to tell.
  const overtaken = placed.flatMap((alert) => {
    const { state = 'firing', at = alert.at, heardAt } = newest.get(alert.key) ?? {};
    return state === 'firing' ? [] : [{ ...alert, state, at, heardAt, reason: undefined }];
  });
  await tellOfClearing(runtime, seen, openingOf(board).service, overtaken);
}
