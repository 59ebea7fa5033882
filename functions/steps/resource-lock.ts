import { isInTheFuture, isRecent } from '../../shared/clock.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import type { StoredCause } from '../../shared/incident/causes.ts';
import { chainIdOf, heirOf } from '../../shared/incident/chain.ts';
import { isChosen, nameOfFix } from '../../shared/incident/follow-up.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { isAbout, keyOf } from '../../shared/resources/resource-name.ts';
import type { Resource } from '../resources/identity.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { type Lock, locks } from '../storage/partitions.ts';
import type { StepContext } from './step.ts';

const EARLIER_KEPT = 4;

/** Another incident stands in the way: either it is fixing the same thing, or `blocked` says why not to act. */
export type Obstacle = { readonly leader: Board } | { readonly blocked: string };

/** The locks under any of these names. Their incidents may have ended. */
export async function locksOn({ control }: Runtime, names: readonly string[]): Promise<Lock[]> {
  const rows = [...new Set(names)].map(async (name) => (await locks(control).get(keyOf(name)))?.filter(isAbout(name)));
  return (await Promise.all(rows)).flatMap((row) => row ?? []);
}

/** The incidents that have these locks, and then the last few that had them before. */
export function holdersOf(found: readonly Lock[]): string[] {
  const before = found.flatMap(({ earlier = [] }) => earlier);
  return [...new Set([...found.map(({ incident }) => incident), ...before.slice(0, EARLIER_KEPT)])];
}

/** Looks at the resource's lock. Returns the incidents last seen to have it, and whether one of them is in the way. */
export async function inspectLock(context: StepContext, resource: Resource, cause: StoredCause) {
  const found = await locksOn(context.runtime, resource.names);
  const others = found.filter(({ incident }) => incident !== context.board.id);
  const obstacles = await Promise.all(others.map((lock) => obstacleIn(context, lock, resource.id, cause)));
  return { holders: found.map(({ incident }) => incident), obstacle: obstacles.find(Boolean) };
}

async function obstacleIn(
  { board, runtime }: StepContext,
  lock: Lock,
  resource: string,
  cause: StoredCause,
): Promise<Obstacle | undefined> {
  const other = await runtime.boards.open(lock.incident);
  const now = runtime.now();
  const { opened, proposal, ending, actionStarted } = other.state;
  // Its blackboard has been lost.
  if (!opened) return undefined;
  // An incident that ended after this one opened may have fixed what this one saw. An end that is dated in the future
  // does not count: it was written before the clock was set back.
  const endedMeanwhile = ending && ending.at > openingOf(board).at && !isInTheFuture(ending.at, now);
  const overlaps = !ending || (actionStarted !== undefined && endedMeanwhile);
  const mine = openingOf(board);
  // A follow-up takes the lock over from its own chain. A new incident that arrives in the gap follows that chain.
  const isOwnChain = chainIdOf(other) === chainIdOf(board);
  const passesOn = !mine.after && (await isBeingHandedOver(runtime, other));
  // A pick or an undo never follows another incident: the person asked for this action, not for that one's.
  const mayFollow = !isChosen(mine.purpose) && !isOwnChain;

  if ((overlaps || passesOn) && mayFollow && lock.cause === cause) return { leader: other };
  if (!ending) {
    const doing = proposal?.chosenBy ? `has ${nameOfFix(proposal)} under way` : `is already handling ${lock.cause}`;
    return { blocked: `Incident ${other.id} ${doing} on ${resource}.` };
  }
  return mayStillRun(other.state, lock, now)
    ? { blocked: `The action of incident ${other.id} may still be running on ${resource}.` }
    : undefined;
}

/** An action whose outcome is unknown keeps its lock until its timeout. */
export function mayStillRun({ actionStarted, actionEnded, ending }: IncidentState, lock: Lock, now: Date): boolean {
  const unsettled = (actionEnded?.result ?? 'unknown') === 'unknown' && ending?.status !== 'resolved';
  return actionStarted !== undefined && unsettled && isRecent(actionStarted.at, now, lock.actionTimeoutMs);
}

/** Its follow-up is still gathering evidence, and has yet to come for the lock. */
async function isBeingHandedOver({ boards }: Runtime, board: Board): Promise<boolean> {
  const heir = heirOf(board.state);
  const state = heir === undefined ? undefined : (await boards.open(heir)).state;
  return state !== undefined && !state.runbook && !state.ending;
}

/**
 * Takes the lock from the incidents that were seen to be done with it, or returns what stands in the way. If another
 * has had the lock since, and is done too, `objection` is asked whether what became of that one changes anything.
 */
export async function takeLock(
  context: StepContext,
  resource: Resource,
  cause: StoredCause,
  actionTimeoutMs: number,
  seenHolders: readonly string[],
  objection: () => Promise<string | undefined>,
): Promise<Obstacle | undefined> {
  const mine = { incident: context.board.id, resource: resource.id, cause, actionTimeoutMs };
  const isOnIt = isAbout(resource.id);
  const row = await locks(context.runtime.control).update(
    keyOf(resource.id),
    (all = []) =>
      all.filter(isOnIt).every(({ incident }) => seenHolders.includes(incident))
        ? [...all.filter((lock) => !isOnIt(lock)), { ...mine, earlier: holdersOf(all.filter(isOnIt)) }]
        : undefined,
    { likelyNew: seenHolders.length === 0 },
  );
  if (row?.filter(isOnIt).some(({ incident }) => incident === mine.incident)) return undefined;
  const { holders, obstacle } = await inspectLock(context, resource, cause);
  if (obstacle) return obstacle;
  const blocked = await objection();
  return blocked ? { blocked } : takeLock(context, resource, cause, actionTimeoutMs, holders, objection);
}
