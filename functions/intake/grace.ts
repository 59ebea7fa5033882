import type { Alert } from '../../shared/alarms/alert.ts';
import { isRecent } from '../../shared/clock.ts';
import { findService } from '../../shared/config/config.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { holdIsOver } from '../resources/holds.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** The time that an ended incident's alarms have to clear, after which each needs an incident of its own. */
export interface Grace {
  isOverFor(alert: Pick<Alert, 'name'>): boolean;
}

/** An incident that ends with a page or a rejection leaves its alarms with a person. Any other has paged nobody. */
export function leavesAlarmsWaiting({ state: { ending, takenOver } }: Board): boolean {
  return ending !== undefined && (isHealthy(ending.status) || (takenOver !== undefined && ending.status !== 'failed'));
}

/** Nothing while the incident is open, or once its alarms are a person's to deal with. */
export async function graceOf(runtime: Runtime, board: Board): Promise<Grace | undefined> {
  const { opened, ending, takenOver } = board.state;
  // Its blackboard has been lost, so nobody has the alarm.
  if (!opened) return { isOverFor: () => true };
  if (!ending || !leavesAlarmsWaiting(board)) return undefined;
  const within = findService(runtime.config, opened.service)?.verify.within ?? 0;
  if (takenOver && !isHealthy(ending.status)) {
    const over = await holdIsOver(runtime, board, takenOver, within);
    return { isOverFor: () => over };
  }
  const windows = new Map(ofKind(board.all('evidence'), 'alarm').map(({ data }) => [data.name, data.windowSeconds]));
  return {
    isOverFor: ({ name }) => !isRecent(ending.at, runtime.now(), Math.max(within, 1000 * (windows.get(name) ?? 0))),
  };
}
