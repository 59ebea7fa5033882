import type { ChainStep } from '../../shared/contract/incident.ts';
import { LONGEST_CHAIN } from '../../shared/incident/follow-up.ts';
import { openingOf, statusOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { earlierThan } from './earlier.ts';
import { nextAfter } from './next-after.ts';

/** Every incident of its chain, oldest first. Nothing for an incident that stands alone. */
export async function chainOf(runtime: Runtime, board: Board): Promise<ChainStep[]> {
  const boards = [...(await earlierThan(runtime, board)), board];
  for (let next = await nextAfter(runtime, board); next && boards.length < LONGEST_CHAIN; ) {
    boards.push(next);
    next = await nextAfter(runtime, next);
  }
  return boards.length > 1 ? boards.map(stepOf) : [];
}

function stepOf(board: Board): ChainStep {
  const { at, by = null, purpose = null } = openingOf(board);
  const { proposal, ending = null } = board.state;
  const action = proposal?.action ?? null;
  const follows = board.state.follows?.incident;
  return { id: board.id, status: statusOf(board.state), openedAt: at, openedBy: by, purpose, action, follows, ending };
}
