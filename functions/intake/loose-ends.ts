import type { Alert } from '../../shared/alarms/alert.ts';
import { findService } from '../../shared/config/config.ts';
import { wasReadAsQuiet } from '../../shared/incident/health.ts';
import { attemptsIn, lastNotice, undelivered } from '../../shared/incident/told.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import { announce } from '../steps/announce.ts';
import type { Board } from '../storage/boards.ts';
import { looseEnds, openIncidents } from '../storage/partitions.ts';
import { graceOf } from './grace.ts';
import { SeenAlerts } from './seen-alerts.ts';
import { takeAlarms, takeAlertsOf } from './take-alarms.ts';

/** Sees to what a closed incident has left: a notice that has not got through, and alarms that have not cleared. */
export async function tieLooseEnds(runtime: Runtime, { id, untold }: { id: string; untold: boolean }): Promise<void> {
  const board = await runtime.boards.open(id);
  const told = !untold || !board.state.opened || (await announce(runtime, board));
  if (untold && told) await looseEnds(runtime.control).put(id, { id, untold: false });
  const alarmsPlaced = !board.state.opened || (await reopenForAlarms(runtime, board));
  if (told && alarmsPlaced) await looseEnds(runtime.control).delete(id);
}

/** Tries again with a request for approval that has not got through. A first try is the workflow's to make. */
export async function askAgain(runtime: Runtime, id: string): Promise<void> {
  const board = await runtime.boards.open(id);
  if (!board.state.ending && (lastNotice(board)?.state ?? 'sent') !== 'sent') await announce(runtime, board);
}

/** For where there is no sweeper: one more try at each notice that a channel has failed to take. */
export async function retryFailedNotices(runtime: Runtime): Promise<void> {
  for (const board of await withUndeliveredNotices(runtime)) await announce(runtime, board);
}

const MOST_READ = 100;

export async function withUndeliveredNotices({ control, boards }: Runtime): Promise<Board[]> {
  const [open, loose] = await Promise.all([
    openIncidents(control).list({ limit: MOST_READ }),
    looseEnds(control).list(),
  ]);
  const ids = [...open, ...loose.filter(({ untold }) => untold).slice(0, MOST_READ)].map(({ id }) => id);
  const incidents = await Promise.all([...new Set(ids)].map((id) => boards.open(id)));
  return incidents.filter((board) => undelivered(attemptsIn(board), board.state.outcome !== undefined));
}

/** CloudWatch never sends a firing alarm again, and others do so after hours. Returns false while one has time left. */
async function reopenForAlarms(runtime: Runtime, board: Board): Promise<boolean> {
  const grace = await graceOf(runtime, board);
  if (!grace) return true;
  const { service } = openingOf(board);
  const evidence = board.all('evidence');
  const firing = (await new SeenAlerts(runtime, service).firingIn(board.id))
    .map(([key, { name = key, source = 'cloudwatch', state, at, heardAt }]): Alert => {
      return { key, name, source, ...board.state[`alert:${key}`], state, at, heardAt, outlived: board.id };
    })
    .filter((alert) => !wasReadAsQuiet(alert, evidence));
  const alerts = firing.filter((alert) => grace.isOverFor(alert));

  if (findService(runtime.config, service)) await takeAlertsOf(runtime, service, alerts);
  else await takeAlarms(runtime, { source: null, alerts });
  return alerts.length === firing.length;
}
