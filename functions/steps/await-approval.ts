import * as z from 'zod';
import { findService } from '../../shared/config/config.ts';
import { heirOf } from '../../shared/incident/chain.ts';
import { lastNotice } from '../../shared/incident/told.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { waitIsOver } from '../../shared/incident/waiting.ts';
import { wake } from '../executions.ts';
import { countIncident } from '../notices/flapping.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { taskTokens } from '../storage/partitions.ts';
import { announce, unaskedChannels } from './announce.ts';

const eventSchema = z.object({ incident: z.string(), token: z.string() });

/** Leaves the task token where a decider finds it, then asks people to decide. */
export async function awaitApproval(event: unknown, runtime: Runtime): Promise<void> {
  const { incident, token } = eventSchema.parse(event);
  // The token first and the log second: a decider does the reverse, so neither can miss the other.
  await taskTokens(runtime.control).put(incident, token);
  const board = await runtime.boards.open(incident);
  const { follows } = board.state;
  const leader = follows && (await runtime.boards.open(follows.incident));
  const service = findService(runtime.config, openingOf(board).service);
  // A leader's follow-up cannot be followed until it has been opened, after which Close wakes the followers.
  const heir = leader && heirOf(leader.state);
  const isHandingOver = heir && !(await runtime.boards.open(heir)).state.opened;
  if (!service || waitIsOver(board, isHandingOver ? undefined : leader?.state, runtime.now()))
    return wake(runtime, incident, token);
  if (leader) await speakThrough(runtime, board, leader);
  else await announce(runtime, board);
}

/** The leader's notice speaks for its followers, so it must be judged again if it was not sent with this one in view. */
async function speakThrough(runtime: Runtime, board: Board, leader: Board): Promise<void> {
  await countIncident(runtime, board);
  const last = lastNotice(leader);
  if (last && (last.state === 'withheld' || unaskedChannels(runtime, leader, last.kind).length > 0)) {
    await wake(runtime, leader.id);
  }
}
