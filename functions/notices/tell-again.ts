import { allFinished } from '../../shared/batches.ts';
import { attemptsIn, lastNotice, undelivered } from '../../shared/incident/told.ts';
import type { Runtime } from '../runtime.ts';
import { announce } from '../steps/announce.ts';
import type { Board } from '../storage/boards.ts';
import { looseEnds, openIncidents } from '../storage/partitions.ts';

const BOARDS_AT_ONCE = 25;
const PROMPT_FOR_MS = 60_000;
const LONGEST_PAUSE_MS = 240_000;

const lastTried = new WeakMap<Board, number>();

/**
 * Judges and sends again each notice that has failed or is being held back. They go one at a time, as one that gets
 * through can make the next needless. A channel that hangs takes seconds for each, so after `patienceMs` the rest go at once.
 */
export async function tellAgain(runtime: Runtime, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  const tries: Promise<void>[] = [];
  for (const board of await untoldIncidents(runtime)) {
    if (!isDue(board, runtime.now().getTime())) continue;
    const told = tell(runtime, board);
    tries.push(told);
    const finished = told.catch(() => {});
    if (performance.now() < deadline) await finished;
  }
  await allFinished(tries);
}

/** Those of them whose notice a channel has not taken, or no channel covers. */
export async function withUndeliveredNotices(runtime: Runtime): Promise<Board[]> {
  const incidents = await untoldIncidents(runtime);
  return incidents.filter((board) => undelivered(attemptsIn(board), board.state.outcome !== undefined));
}

async function tell(runtime: Runtime, board: Board): Promise<void> {
  const { id, state } = board;
  if ((await announce(runtime, board)) && state.ending) await looseEnds(runtime.control).put(id, { id, untold: false });
}

/** Oldest first. The first try at a notice is the workflow's to make. */
async function untoldIncidents({ control, boards }: Runtime): Promise<Board[]> {
  const [open, loose] = await Promise.all([openIncidents(control).list(), looseEnds(control).list()]);
  const closed = new Set(loose.filter(({ untold }) => untold).map(({ id }) => id));
  const ids = [...new Set([...open.map(({ id }) => id), ...closed])].sort();
  const incidents: Board[] = [];
  while (ids.length > 0)
    incidents.push(...(await allFinished(ids.splice(0, BOARDS_AT_ONCE).map((id) => boards.open(id)))));
  return incidents.filter((board) =>
    board.state.ending ? closed.has(board.id) : (lastNotice(board)?.state ?? 'sent') !== 'sent',
  );
}

/** A channel that answers too late may page at every try, so `serve`, which sweeps often, tries less often as time goes on. */
function isDue(board: Board, now: number): boolean {
  const { state, at = '' } = lastNotice(board) ?? {};
  const pause = state === 'failed' ? Math.min((now - Date.parse(at) - PROMPT_FOR_MS) / 4, LONGEST_PAUSE_MS) : 0;
  if (Math.abs(now - (lastTried.get(board) ?? 0)) < pause) return false;
  lastTried.set(board, now);
  return true;
}
