import type { Alert } from '../../shared/alarms/alert.ts';
import { startOfTrouble } from '../../shared/alarms/start-of-trouble.ts';
import { isRecent } from '../../shared/clock.ts';
import { alertWrite } from '../../shared/incident/alerts.ts';
import { chainIdOf, heirOf } from '../../shared/incident/chain.ts';
import { verifyingSince } from '../../shared/incident/rounds.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { alarmsLeftBy } from '../intake/left-alarms.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

const WRITER = 'follow_up';
/** A follow-up that comes later than this does not read all the logs since the first alarm. */
const SAME_WINDOW_MS = 3_600_000;

/** The alarms that a follow-up takes over. None if the incident ended well, as those are still expected to clear. */
export async function inheritedFrom(runtime: Runtime, board: Board): Promise<Alert[]> {
  return heirOf(board.state) ? alarmsLeftBy(runtime, board) : [];
}

/** The incident that follows up this one. Whoever comes first writes its opening, so no link leads to nothing. */
export async function nextAfter(runtime: Runtime, board: Board): Promise<Board | undefined> {
  if (!board.state.next) return undefined;
  const { incident: id, since: given, ...asked } = board.state.next;
  const next = await runtime.boards.open(id);
  if (next.state.opened) return next;

  const { service } = openingOf(board);
  const alerts = await inheritedFrom(runtime, board);
  const now = runtime.now();
  const since = given ?? sinceAfter(board, alerts, now);
  const opened = { id, service, at: now.toISOString(), since, after: board.id, chain: chainIdOf(board), ...asked };
  const isFirst = await next.writeIf(WRITER, (state) =>
    state.opened ? undefined : { opened, ...alertWrite(next, alerts, runtime).fields },
  );
  if (isFirst) runtime.log.count('IncidentsOpened');
  return next;
}

/** From when a follow-up's evidence counts. */
function sinceAfter(board: Board, alerts: readonly Alert[], now: Date): string {
  const usual = startOfTrouble(alerts, now).toISOString();
  if (heirOf(board.state))
    return isRecent(board.state.ending?.at ?? '', now, SAME_WINDOW_MS) ? openingOf(board).since : usual;
  // What was logged before a fix that worked belongs to the fault that it mended.
  const fixedAt = verifyingSince(board) ?? usual;
  return fixedAt > usual && new Date(fixedAt) < now ? fixedAt : usual;
}
