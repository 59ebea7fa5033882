import type { IncidentState } from '../../shared/incident/board.ts';
import { actionsTriedIn, sinceLastHealthy } from '../../shared/incident/chain.ts';
import { LONGEST_CHAIN } from '../../shared/incident/follow-up.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { entriesFor, isSureEnough } from '../../shared/rules/entries.ts';
import { holdsOn } from '../resources/holds.ts';
import { resourcesOf } from '../resources/of-incident.ts';
import { locksOn, mayStillRun } from '../steps/resource-lock.ts';
import type { StepContext } from '../steps/step.ts';
import { earlierThan } from './earlier.ts';

/**
 * For an incident whose fix did not help: the link to a follow-up, if the runbook has another fix to try. It is written
 * together with the ending, so that nobody sees the failure without it.
 */
export async function nextFix({ board, service, runtime }: StepContext): Promise<IncidentState['next']> {
  const { diagnosis, proposal, actionStarted } = board.state;
  // An undo is no fix, and whoever asked for it decides what comes next.
  if (!diagnosis || !proposal || !actionStarted || proposal.undoes) return undefined;
  const chain = [...(await earlierThan(runtime, board)), board];
  const tried = actionsTriedIn(sinceLastHealthy(chain));
  const hasAnother = entriesFor(service, diagnosis).some(
    (entry) => entry.action && !tried.has(entry.action) && isSureEnough(entry, diagnosis),
  );
  if (!hasAnother || chain.length >= LONGEST_CHAIN) return undefined;

  const resources = resourcesOf(runtime, board);
  const names = resources.flatMap((resource) => resource.names);
  const [holds, locks] = await Promise.all([holdsOn(runtime, resources), locksOn(runtime, names)]);
  const now = runtime.now();
  const isUnknown = board.state.actionEnded?.result === 'unknown';
  const isUnsettled =
    isUnknown && locks.some((lock) => lock.incident === board.id && mayStillRun(board.state, lock, now));
  return holds.length > 0 || isUnsettled ? undefined : { incident: newIncidentId(now), purpose: { kind: 'next-fix' } };
}
