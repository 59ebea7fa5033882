import type { Alert } from '../../shared/alarms/alert.ts';
import { ignoredBy, selects } from '../../shared/alarms/selector.ts';
import { findService } from '../../shared/config/config.ts';
import { wasReadAsQuiet } from '../../shared/incident/alarm-readings.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { SeenAlerts } from './seen-alerts.ts';

/** The alarms of an ended incident that still fire and that no other has taken, ready to be moved to one. */
export async function alarmsLeftBy(runtime: Runtime, board: Board): Promise<Alert[]> {
  const { service } = openingOf(board);
  const seen = new SeenAlerts(runtime, service);
  // Close may not have got to marking them yet.
  if (!board.state.closed) await seen.mark(listedIn(board), board.id);
  const evidence = board.all('evidence');
  const ignored = ignoredBy(findService(runtime.config, service) ?? {});
  return (await seen.firingIn(board.id))
    .map(([key, { name = key, source = 'cloudwatch', state, at, heardAt }]): Alert => {
      return { key, name, source, ...board.state[`alert:${key}`], state, at, heardAt, outlived: board.id };
    })
    .filter((alert) => !wasReadAsQuiet(alert, evidence) && !ignored.some((selector) => selects(selector, alert)));
}

export const listedIn = (board: Board): Alert[] => board.all('alert').filter(({ summary }) => !summary);
