import { member } from '../../shared/incident/board.ts';
import type { Board } from '../storage/boards.ts';
import type { StepContext } from './step.ts';

/** Lists the incident on its leader's blackboard, so that the leader's notices name it and the leader's end wakes it. */
export async function joinFollowers({ board, service }: StepContext, writer: string, leader: Board): Promise<void> {
  const follower = { id: board.id, service: service.name };
  await leader.writeIf(writer, (state) =>
    state[`follower:${board.id}`] ? {} : member('follower', board.id, follower),
  );
}
