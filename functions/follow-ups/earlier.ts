import { sinceLastHealthy } from '../../shared/incident/chain.ts';
import { LONGEST_CHAIN } from '../../shared/incident/follow-up.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** The incidents before it in its chain, oldest first. One whose blackboard has been lost ends the search. */
export async function earlierThan({ boards }: Runtime, board: Board): Promise<Board[]> {
  const earlier: Board[] = [];
  for (let id = board.state.opened?.after; id && earlier.length < LONGEST_CHAIN; ) {
    const before = await boards.open(id);
    if (before.state.opened) earlier.unshift(before);
    id = before.state.opened?.after;
  }
  return earlier;
}

/** The earlier incidents of the same outage: those after the last one that ended well. */
export async function earlierAttempts(runtime: Runtime, board: Board): Promise<Board[]> {
  return sinceLastHealthy(await earlierThan(runtime, board));
}
