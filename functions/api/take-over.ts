import { randomUUID } from 'node:crypto';
import { Refusal } from '../../shared/errors.ts';
import { type IncidentState, member } from '../../shared/incident/board.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { type Hold, isHealthy } from '../../shared/incident/records.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { clip } from '../../shared/text.ts';
import { wake } from '../executions.ts';
import { holdsOn, placeHold, releaseHolds } from '../resources/holds.ts';
import type { Resource } from '../resources/identity.ts';
import { resourcesOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import { locksOn } from '../steps/resource-lock.ts';
import type { Board } from '../storage/boards.ts';
import { claims } from '../storage/partitions.ts';

const WRITER = 'api';

const isOver = ({ ending }: IncidentState) => ending !== undefined && isHealthy(ending.status);

/** A person takes the incident's resources. No fix for them that has yet to start will, and none is proposed for a while. */
export async function takeOver(runtime: Runtime, board: Board, by: string, holdForMs: number): Promise<void> {
  const refusal = () =>
    new Refusal(409, `The incident has ended as ${board.state.ending?.status}, so there is nothing to take over.`);
  if (isOver(board.state)) throw refusal();
  const now = runtime.now();
  const hold = { by, at: now.toISOString(), until: new Date(now.getTime() + holdForMs).toISOString() };
  const resources = resourcesOf(runtime, board);
  await placeHold(runtime, resources, { ...hold, incident: board.id });
  const [longest = hold] = await holdsOn(runtime, resources);

  const remarks: string[] = [];
  for (const other of await otherFixes(runtime, board, resources)) {
    await other.writeIf(WRITER, (state) =>
      state.ending || state.actionStarted
        ? undefined
        : takenOver(state, now, by, longest, `It was taken over in incident ${board.id}.`),
    );
    const { proposal, actionStarted, ending } = other.state;
    if (actionStarted && !ending)
      remarks.push(`The action ${proposal?.action} of incident ${other.id} had already started.`);
    await wake(runtime, other.id);
  }
  const taken = await board.writeIf(WRITER, (state) =>
    isOver(state) ? undefined : takenOver(state, now, by, longest, ...remarks),
  );
  if (taken) return wake(runtime, board.id);
  await releaseHolds(runtime, [hold]);
  throw refusal();
}

function takenOver(state: IncidentState, now: Date, by: string, hold: Hold, ...remarks: string[]): IncidentState {
  const reason = [`${by} is handling this.`, ...remarks].join(' ');
  // An action that has started cannot be called back, so it is still followed and verified.
  const ending = state.actionStarted ? undefined : endingFields(state, now, 'escalated', reason);
  return { takenOver: hold, ...ending, outcome: ending?.outcome && { ...ending.outcome, by } };
}

/** The other open incidents that have one of these resources locked, and the service's own, if it has a newer one. */
async function otherFixes(runtime: Runtime, board: Board, resources: readonly Resource[]): Promise<Board[]> {
  const claim = await claims(runtime.control).get(openingOf(board).service);
  const locks = await locksOn(
    runtime,
    resources.flatMap(({ names }) => names),
  );
  const ids = new Set([...locks, ...(claim ? [claim] : [])].map(({ incident }) => incident));
  ids.delete(board.id);
  const boards = await Promise.all([...ids].map((id) => runtime.boards.open(id)));
  return boards.filter(({ state }) => state.opened && !state.ending);
}

/** Ends the holds that `holder` has on the incident's resources. Those of other people stand. */
export async function release(runtime: Runtime, board: Board, by: string, holder: string): Promise<void> {
  const holds = await holdsOn(runtime, resourcesOf(runtime, board));
  const theirs = holds.filter((hold) => hold.by === holder);
  if (theirs.length === 0) {
    const others = [...new Set(holds.map((hold) => hold.by))].join(' and ');
    const standing = others ? `It is held by ${others}; name whose hold to release.` : 'Nobody holds it.';
    throw new Refusal(409, `${clip(holder, 200)} has no hold on this. ${standing}`);
  }
  // The record first, so that no hold ends without one.
  await board.write(
    WRITER,
    member('release', randomUUID().slice(0, 8), { by, holder, at: runtime.now().toISOString() }),
  );
  await releaseHolds(runtime, theirs);
}
