import type { Incident } from '../../shared/contract/incident.ts';
import { incidentOf } from '../../shared/incident/view.ts';
import { holdsOn } from '../resources/holds.ts';
import { resourcesOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** The incident, with what its own blackboard cannot tell. */
export async function fullView(runtime: Runtime, board: Board): Promise<Incident> {
  // A hold is on a resource, and can be released through any incident.
  const mayBeHeld = board.state.takenOver || board.state.ending?.status === 'escalated';
  return { ...incidentOf(board), holds: mayBeHeld ? await holdsOn(runtime, resourcesOf(runtime, board)) : [] };
}
