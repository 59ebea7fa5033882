import { SeenAlerts } from '../../functions/intake/seen-alerts.ts';
import type { Runtime } from '../../functions/runtime.ts';
import type { Board } from '../../functions/storage/boards.ts';
import { listIncidents } from '../../functions/storage/incident-lists.ts';
import { openIncidents } from '../../functions/storage/partitions.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { FIRST_ROUND } from '../../shared/incident/rounds.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { LogLoss } from './data-folder.ts';

const WRITER = 'recovery';
const UNKNOWN_SERVICE = 'unknown';
// States of the workflow.
const WAITING = 'AwaitApproval';
const CLOSE = 'Close';

/**
 * Ends as `failed` each incident that has lost part of its record, since that part may have been a rejection or the
 * start of its action. Its execution goes on at Close, which tells people and frees the service as for any failure.
 */
export async function endLostIncidents(runtime: Runtime, checkpoints: Checkpoints, loss?: LogLoss): Promise<void> {
  const listed = loss ? await openIncidents(runtime.control).list() : [];
  const suspects = new Set([...checkpoints.names(), ...listed.map(({ id }) => id), ...(loss?.incidents ?? [])]);
  for (const id of suspects) {
    const board = await runtime.boards.open(id);
    const what = lossOf(board, checkpoints, loss);
    if (what) await endLostIncident(runtime, checkpoints, board, what);
  }
}

function lossOf(board: Board, checkpoints: Checkpoints, loss?: LogLoss): string | undefined {
  const { id, state, head } = board;
  const started = checkpoints.has(id);
  // With no execution, this is an opening that a crash cut short, or an id that the damage has altered.
  if (head.seq === 0) return started ? 'its whole blackboard' : undefined;
  if (!state.opened) return 'the start of its blackboard';
  if (state.closed) return undefined;
  const gap = loss && board.audit().firstBadSeq;
  if (gap) return `entry #${gap} of its blackboard`;

  const checkpoint = checkpoints.read(id);
  // One from before entries were counted still shows that there was something to wait for.
  const waitsForNothing = checkpoint?.state === WAITING && !state.proposal && !state.follows && !state.ending;
  if (checkpoint?.entries === undefined ? waitsForNothing : checkpoint.entries > head.seq)
    return `its blackboard after entry #${head.seq}`;
  if (!loss) return undefined;
  if (loss.incidents.includes(id)) return 'one of its records';
  const mayHaveStarted = state.outcome?.result === 'approved' && !state.actionStarted && !state.ending;
  return mayHaveStarted ? 'any record of whether its action started' : undefined;
}

async function endLostIncident(runtime: Runtime, checkpoints: Checkpoints, board: Board, what: string): Promise<void> {
  const { id, state } = board;
  const now = runtime.now();
  const at = now.toISOString();
  const service = state.opened?.service ?? (await listedService(runtime, id));
  const waited = checkpoints.read(id)?.state === WAITING;
  const told = [
    `Incident ${id}${service ? ` of ${service}` : ''} has lost ${what}.`,
    waited && !state.ending && 'It was waiting for approval.',
    state.ending ? `It had ended as ${state.ending.status}.` : 'It ends as failed, and starts no action.',
    service && !state.ending && `To look again, run: pizarra investigate ${service}`,
  ];
  runtime.log.error(told.filter(Boolean).join(' '));

  // Its alarms may have gone with its blackboard, so no notice would name them. They count as new again.
  if (service) await new SeenAlerts(runtime, service).forget(id, (key) => !state[`alert:${key}`]);
  const reason = `The local data was damaged, and this incident lost ${what}. If an action was approved, it may have run.`;
  const opened = { id, service: service ?? UNKNOWN_SERVICE, at, since: at };
  await board.writeIf(WRITER, (current) => ({
    opened: current.opened ? undefined : opened,
    ...endingFields(current, now, 'failed', reason),
  }));
  if (state.closed) return;
  await openIncidents(runtime.control).put(id, { id, service: opened.service, at });
  checkpoints.save(id, { state: CLOSE, input: { incident: id, round: FIRST_ROUND } });
}

async function listedService(runtime: Runtime, id: string): Promise<string | undefined> {
  const open = await openIncidents(runtime.control).get(id);
  if (open) return open.service;
  // The list goes from the newest, so this is the first id that is not after it.
  const [closed] = await listIncidents(runtime, { before: `${id}~`, limit: 1 });
  return closed?.id === id ? closed.service : undefined;
}
