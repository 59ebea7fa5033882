import type { Incident, IncidentSummary } from '../../shared/contract/incident.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { incidentOf, statusOf } from '../../shared/incident/view.ts';
import { clearedAt } from '../filing/clearing.ts';
import { chainOf } from '../follow-ups/chain.ts';
import { undoOffer } from '../follow-ups/undo-offer.ts';
import { holdsOn } from '../resources/holds.ts';
import { resourcesOf, servicesTouched } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** The incident, with what its own blackboard cannot tell. */
export async function fullView(runtime: Runtime, board: Board): Promise<Incident> {
  const incident = incidentOf(board);
  // A hold is on a resource, and can be released through any incident.
  const mayBeHeld = incident.takenOver || (incident.ending && !isHealthy(incident.status));
  const [holds, followers, chain, undo, cleared = null] = await Promise.all([
    mayBeHeld ? holdsOn(runtime, resourcesOf(runtime, board)) : [],
    followersOf(runtime, board),
    chainOf(runtime, board),
    undoOffer(runtime, board),
    // Version 0.1 did not record a later clearing, but its list of seen alerts has it.
    clearedAt(runtime, board),
  ]);
  return {
    ...incident,
    holds,
    followers,
    chain,
    undo,
    affects: servicesTouched(runtime, board),
    clearedAt: cleared,
    needsPerson: incident.needsPerson && !cleared,
  };
}

/** Says who is handling each of these ended incidents. */
export function withHolds(runtime: Runtime, summaries: readonly IncidentSummary[]): Promise<IncidentSummary[]> {
  return Promise.all(
    summaries.map(async (summary) => {
      const board = await readToItsEnd(runtime, summary.id);
      return board.state.opened ? { ...summary, holds: await holdsOn(runtime, resourcesOf(runtime, board)) } : summary;
    }),
  );
}

/** What an incident blames and how it ended never change, so one that was seen to end costs no further read. */
async function readToItsEnd({ boards }: Runtime, id: string): Promise<Board> {
  const known = boards.lastSeen(id);
  return known.state.ending ? known : known.refresh();
}

function followersOf(runtime: Runtime, board: Board): Promise<Incident['followers']> {
  return Promise.all(
    board.all('follower').map(async (follower) => {
      const { state } = await readToItsEnd(runtime, follower.id);
      return state.opened ? { ...follower, status: statusOf(state), ending: state.ending } : follower;
    }),
  );
}
