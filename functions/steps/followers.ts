import { member } from '../../shared/incident/board.ts';
import { earlierThan } from '../follow-ups/earlier.ts';
import type { Board } from '../storage/boards.ts';
import type { StepContext } from './step.ts';

/** Lists the incident on its leader's blackboard, so that the leader's notices name it and the leader's end wakes it. */
export async function joinFollowers({ board, service }: StepContext, writer: string, leader: Board): Promise<void> {
  const follower = { id: board.id, service: service.name };
  await leader.writeIf(writer, (state) =>
    state[`follower:${board.id}`] ? {} : member('follower', board.id, follower),
  );
}

/** The last fix that ran while a follower waited, if any did: its leader's, or one earlier in the leader's chain. */
export async function fixItWaitedFor({ board, runtime }: StepContext) {
  const { follows } = board.state;
  if (!follows) return undefined;
  const newest = await runtime.boards.open(follows.incident);
  const leader = [...(await earlierThan(runtime, newest)), newest].findLast(
    ({ state }) => state[`follower:${board.id}`] && state.actionEnded?.result === 'succeeded',
  );
  return leader?.state.actionEnded && { since: leader.state.actionEnded.at, fixedBy: leader.id };
}
