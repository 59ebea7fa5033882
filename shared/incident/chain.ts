import type { IncidentLog, IncidentState } from './board.ts';
import { isChosen } from './follow-up.ts';
import { isHealthy } from './records.ts';
import { FIRST_ROUND } from './rounds.ts';

/** The id of its chain's first incident, which is its own where it follows up none. */
export const chainIdOf = ({ id, state }: IncidentLog): string => state.opened?.chain ?? id;

/** The follow-up that took over this incident's trouble. There is none if this one ended well. */
export function heirOf({ ending, next }: IncidentState): string | undefined {
  return ending && !isHealthy(ending.status) ? next?.incident : undefined;
}

/** Of the incidents of a chain, oldest first: those since the last that ended well. */
export function sinceLastHealthy<Log extends IncidentLog>(logs: readonly Log[]): Log[] {
  return logs.slice(logs.findLastIndex(({ state }) => state.ending && isHealthy(state.ending.status)) + 1);
}

/** The actions that these incidents started, or that people rejected in them. */
export function actionsTriedIn(logs: readonly IncidentLog[]): Set<string> {
  const tried = logs.filter(({ state }) => state.actionStarted || state.outcome?.result === 'rejected');
  return new Set(tried.flatMap(({ state }) => state.proposal?.action ?? []));
}

/** Somebody asked for a change to a service that was well, and it was either not made or did no harm. */
export function wasNeverInTrouble(log: IncidentLog): boolean {
  const { opened, diagnosis, actionStarted, actionEnded } = log.state;
  const isSound = !actionStarted || actionEnded?.result === 'refused' || actionEnded?.result === 'succeeded';
  const isQuiet = log.all('alert').every(({ state }) => state === 'resolved');
  const passes = log
    .all('evidence')
    .every(({ ok, status, round }) => ok !== false && (status !== 'failed' || round === FIRST_ROUND));
  return isChosen(opened?.purpose) && isSound && isQuiet && passes && diagnosis?.cause === 'no-fault';
}

/** Why the incident's action cannot be undone, as far as its own blackboard tells. */
export function reasonNotToUndo({ proposal, actionStarted, actionEnded, ending }: IncidentState): string | undefined {
  if (!proposal || !actionStarted) return 'No action ran in this incident, so there is nothing to undo.';
  const { action, undo, undoes, type } = proposal;
  if (!actionEnded) return `${action} is still running.`;
  if (actionEnded.result === 'refused') return `${action} changed nothing, so there is nothing to undo.`;
  if (actionEnded.result === 'unknown')
    return `The outcome of ${action} is unknown, so Pizarra cannot tell what there is to undo.`;
  if (undoes) return `This incident is itself an undo. To run ${action} again, pick it.`;
  if (!undo) return `${action} cannot be undone: it ran before Pizarra kept what an undo needs.`;
  if (!undo.possible) return `${action} cannot be undone. ${undo.summary}`;
  if (!type.endsWith('-rollback')) return undefined;
  if (!ending) return `${action} is still being verified, and a rollback is undone only if it did not help.`;
  return ending.status === 'resolved'
    ? `${action} helped, so undoing it would bring back the release that broke the service.`
    : undefined;
}
