import { allFinished } from '../../shared/batches.ts';
import { interruptionFields } from '../../shared/incident/endings.ts';
import { stepInputSchema } from '../../shared/incident/routing.ts';
import { attemptsIn } from '../../shared/incident/told.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { clip } from '../../shared/text.ts';
import { wake } from '../executions.ts';
import { fileIncident } from '../filing/file-incident.ts';
import { handOver } from '../follow-ups/hand-over.ts';
import { graceOf } from '../intake/grace.ts';
import { listedIn } from '../intake/left-alarms.ts';
import { SeenAlerts } from '../intake/seen-alerts.ts';
import { holdsOn, isBelievable, isSameHold } from '../resources/holds.ts';
import { resourcesOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { claims, fingerprintKeys, looseEnds, openIncidents, seals, taskTokens } from '../storage/partitions.ts';
import { announce } from './announce.ts';

const WRITER = 'close';

export async function closeStep(event: unknown, runtime: Runtime): Promise<unknown> {
  const { incident, error } = stepInputSchema.parse(event);
  const board = await runtime.boards.open(incident);
  const cause = clip(runtime.redactor.text(`${error?.Error}: ${messageIn(error?.Cause)}`), 500);
  await closeIncident(
    runtime,
    board,
    error ? `A step of the workflow failed (${cause}).` : 'The workflow ended early.',
  );
  return { incident, status: board.state.ending?.status };
}

/** Lambda wraps a function's error in JSON, with its stack. */
function messageIn(cause = ''): string {
  try {
    return String(JSON.parse(cause).errorMessage ?? cause);
  } catch {
    return cause;
  }
}

/** Finishes an incident, from any point and any number of times. One that has no ending yet fails, for `failure`. */
export async function closeIncident(runtime: Runtime, board: Board, failure: string): Promise<void> {
  const { control } = runtime;
  const { service } = openingOf(board);
  await board.writeIf(WRITER, (state) => interruptionFields(state, runtime.now(), 'failed', failure) ?? {});
  // The follow-up must exist first: this incident's followers move to it, and it sends the notice of this ending.
  await handOver(runtime, board);
  await Promise.all(board.all('follower').map((follower) => wake(runtime, follower.id)));
  // Marked before the claim is freed, so that a repeat of one of them cannot open the next incident.
  await allFinished<unknown>([
    new SeenAlerts(runtime, service).mark(listedIn(board), board.id),
    noteHold(runtime, board),
  ]);
  const told = await announce(runtime, board);

  // A summary can read as cleared while another of its alerts is still on its way in.
  const mayFire = board.all('alert').some(({ state, summary }) => state === 'firing' || summary);
  const isLoose = !told || (mayFire && (await graceOf(runtime, board)));
  await allFinished<unknown>([
    ...(isLoose ? [looseEnds(control).put(board.id, { id: board.id, untold: !told })] : []),
    claims(control).update(service, (claim) => (claim?.incident === board.id ? null : undefined)),
    fileIncident(runtime, board),
    taskTokens(control).delete(board.id),
    fingerprintKeys(control).delete(board.id),
  ]);
  if (
    await board.writeIf(WRITER, (state) => (state.closed ? undefined : { closed: { at: runtime.now().toISOString() } }))
  ) {
    runtime.log.count(board.state.ending?.status === 'failed' ? 'IncidentsFailed' : 'IncidentsClosed');
  }
  await seals(control).put(board.id, board.head);
  // Last, since the sweeper finishes whatever is still in this list.
  await openIncidents(control).delete(board.id);
}

/** An incident that would need a person already has one, if somebody holds its service or what it blames right now. */
async function noteHold(runtime: Runtime, board: Board): Promise<void> {
  const { ending } = board.state;
  const needsPerson = ending?.status === 'escalated' || ending?.status === 'expired';
  if (!needsPerson || attemptsIn(board, 'closed').length > 0) return;
  const { takenOver } = board.state;
  const now = runtime.now();
  const hold = (await holdsOn(runtime, resourcesOf(runtime, board))).find((one) => isBelievable(one, now));
  await board.writeIf(WRITER, (state) => {
    if (state.takenOver !== takenOver || state.holdEnded) return {};
    if (!hold) return takenOver ? { holdEnded: { at: now.toISOString() } } : {};
    return takenOver && isSameHold(takenOver, hold) ? {} : { takenOver: hold };
  });
}
