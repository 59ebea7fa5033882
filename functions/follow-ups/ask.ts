import { isRecent } from '../../shared/clock.ts';
import { Refusal } from '../../shared/errors.ts';
import { canonicalJson } from '../../shared/hash.ts';
import { needsPerson } from '../../shared/incident/aftermath.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import { interruptionFields } from '../../shared/incident/endings.ts';
import { LONGEST_CHAIN, nameOfFix, type Purpose } from '../../shared/incident/follow-up.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { statusOf } from '../../shared/incident/view.ts';
import { startExecution, wake } from '../executions.ts';
import { fileIncident } from '../filing/file-incident.ts';
import { whileMarkedUnfiled } from '../filing/unfiled.ts';
import { needsStart, openOrJoin } from '../intake/open-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { listIncidents } from '../storage/incident-lists.ts';
import { claims, openIncidents } from '../storage/partitions.ts';
import { earlierThan } from './earlier.ts';
import { handOver } from './hand-over.ts';

const WRITER = 'api';
const LONGEST_REQUEST_MS = 30_000;
/** A pick that names no incident follows up the service's last one, if that ended unfixed within this time. */
const SAME_TROUBLE_MS = 86_400_000;

export interface Ask {
  readonly service: string;
  readonly by: string;
  readonly purpose: Purpose;
  readonly since?: string;
}

interface Answer {
  readonly board: Board;
  /** False where an incident that is under way already does what was asked. */
  readonly opened: boolean;
}

/** Opens the follow-up that a person asks for: after the service's open incident, or else at the end of `from`'s chain. */
export async function askForFollowUp(runtime: Runtime, ask: Ask, from?: Board): Promise<Answer> {
  const askedAt = runtime.now();
  for (let start = from ?? (await leftToPerson(runtime, ask.service)); ; ) {
    const last = await lastOf(runtime, (await openIncidentOf(runtime, ask.service)) ?? start);
    const isFull = last && (await earlierThan(runtime, last)).length + 1 >= LONGEST_CHAIN;
    if (last && doesAlready(last.state, ask, askedAt)) return started(runtime, last, false);
    if (last && isFull && (from || !last.state.ending)) {
      const anew = `${last.state.ending ? 'Investigate' : `Once ${last.id} has ended, investigate`} ${ask.service}`;
      throw new Refusal(409, `A chain ends after ${LONGEST_CHAIN} incidents. ${anew} to begin another.`);
    }
    if (last && !isFull) {
      const next = await link(runtime, last, ask);
      if (next) return { board: next, opened: true };
      start = last;
    } else {
      const { board, opened } = await openOrJoin(runtime, { ...ask, alerts: [] });
      if (board && opened) return started(runtime, board, true);
      start = board;
    }
  }
}

async function started(runtime: Runtime, board: Board, opened: boolean): Promise<Answer> {
  if (needsStart(board)) await startExecution(runtime, board.id);
  return { board, opened };
}

async function openIncidentOf({ control, boards }: Runtime, service: string): Promise<Board | undefined> {
  const claim = await claims(control).get(service);
  const board = claim && (await boards.open(claim.incident));
  return board?.state.opened && (!board.state.ending || board.state.next) ? board : undefined;
}

async function leftToPerson(runtime: Runtime, service: string): Promise<Board | undefined> {
  const [newest] = await listIncidents(runtime, { service, limit: 1 });
  if (!newest?.ending || !isRecent(newest.ending.at, runtime.now(), SAME_TROUBLE_MS)) return undefined;
  const board = await runtime.boards.open(newest.id);
  return needsPerson(board) || board.state.next ? board : undefined;
}

async function lastOf(runtime: Runtime, board: Board | undefined): Promise<Board | undefined> {
  const next = board && (await handOver(runtime, await board.refresh()));
  return next ? lastOf(runtime, next) : board;
}

/**
 * Whether this incident already does what is asked, so that a double press opens one follow-up. To look again, any open
 * incident is enough. Otherwise it must have the same purpose, and be undecided or have ended during this request.
 */
function doesAlready({ opened, outcome, ending }: IncidentState, { purpose }: Ask, askedAt: Date): boolean {
  if (purpose.kind === 'look-again' && !ending) return true;
  if (outcome || canonicalJson(opened?.purpose ?? null) !== canonicalJson(purpose)) return false;
  return !ending || (new Date(ending.at) > askedAt && isRecent(ending.at, askedAt, LONGEST_REQUEST_MS));
}

/** Competes for the one write of `next`, and ends `last` in that write if it is open. The loser gets nothing. */
async function link(runtime: Runtime, last: Board, { service, ...asked }: Ask): Promise<Board | undefined> {
  const now = runtime.now();
  const id = newIncidentId(now);
  const open = openIncidents(runtime.control);
  // First, so that the sweeper finds the follow-up if this call gets no further than the link.
  await open.put(id, { id, service, at: now.toISOString(), after: last.id });
  const linked = await whileMarkedUnfiled(runtime, last, async () => {
    const written = await last.writeIf(WRITER, (state) => {
      if (state.next || isActing(state)) return undefined;
      const ending = interruptionFields(state, now, 'escalated', whyItEnds(asked, id));
      return { ...ending, next: { incident: id, ...asked } };
    });
    if (written) await fileIncident(runtime, last);
    return written;
  });
  if (!linked) {
    await open.delete(id);
    const { next, proposal } = last.state;
    if (next || !proposal) return undefined;
    throw new Refusal(409, `Incident ${last.id} is running ${nameOfFix(proposal)}. Ask again once that has ended.`);
  }
  const next = await handOver(runtime, last);
  if (!last.state.closed) await wake(runtime, last.id);
  return next;
}

const isActing = (state: IncidentState) => statusOf(state) === 'remediating';

function whyItEnds({ by, purpose }: Omit<Ask, 'service'>, next: string): string {
  const what = purpose.kind === 'undo' ? 'asked to undo' : 'picked';
  return `${by} ${'action' in purpose ? `${what} ${purpose.action}` : 'looked again'}, so it went on in incident ${next}.`;
}
