import { findService } from '../../shared/config/config.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { reasonNotToUndo } from '../../shared/incident/chain.ts';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import { onlyObserves } from '../../shared/incident/urgency.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { targetsOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import { runsOn } from '../steps/action-limits.ts';
import { definitionOf } from '../steps/definition.ts';
import type { Board } from '../storage/boards.ts';

export async function undoOffer(runtime: Runtime, board: Board): Promise<Incident['undo']> {
  if (!board.state.actionEnded) return undefined;
  const reason = await obstacleToUndo(runtime, board);
  return { offered: reason === undefined, reason };
}

/**
 * Why the incident's action cannot be undone, as far as Pizarra's own records tell. Whether anyone else has changed
 * the resource is for the reverse action's plan to find, as only that step has the rights to look.
 */
export async function obstacleToUndo(runtime: Runtime, board: Board): Promise<string | undefined> {
  const { proposal } = board.state;
  const own = reasonNotToUndo(board.state);
  if (own || !proposal) return own;
  const name = openingOf(board).service;
  const service = findService(runtime.config, name);
  if (!service) return `${name} is no longer in the configuration.`;
  if (onlyObserves(runtime.config, name)) return `Pizarra now only observes ${name}.`;
  if (definitionOf(runtime, service, proposal.action) !== proposal.definition)
    return `The configuration of ${proposal.action} has changed since it ran.`;

  for (const target of targetsOf(runtime, service, board.state)) {
    const runs = (await runsOn(runtime, target.id)).map(({ incident }) => incident);
    if (!runs.includes(board.id))
      return `Pizarra cannot tell that ${target.id} is still as ${proposal.action} left it.`;
    const later = await Promise.all(runs.slice(runs.indexOf(board.id) + 1).map((id) => runtime.boards.open(id)));
    const change = lastingChange(board.id, later);
    const fix = change?.state.proposal;
    if (!change || !fix) continue;
    return fix.undoes === board.id && change.state.actionEnded?.result === 'succeeded'
      ? `${proposal.action} was undone already, in incident ${change.id}.`
      : `${target.id} has been changed since, by ${nameOfFix(fix)} in incident ${change.id}.`;
  }
  return undefined;
}

/** The first later action whose change may still be in place. That leaves out one that was undone, and a failed undo. */
function lastingChange(original: string, later: readonly Board[]): Board | undefined {
  const undone = later.flatMap(({ state }) =>
    state.actionEnded?.result === 'succeeded' ? (state.proposal?.undoes ?? []) : [],
  );
  return later.find(({ id, state: { proposal, actionStarted, actionEnded } }) => {
    if (!actionStarted || actionEnded?.result === 'refused') return false;
    if (proposal?.undoes === original) return actionEnded?.result !== 'failed';
    return !undone.includes(proposal?.undoes ?? id);
  });
}
