import type { DecisionRequest } from '../../shared/contract/routes.ts';
import { Refusal } from '../../shared/errors.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import { endingFields, expiryFields } from '../../shared/incident/endings.ts';
import { wake } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import { withdrawIfOutdated } from '../steps/outdated-proposal.ts';
import { recordApproval } from '../storage/approvals.ts';
import type { Board } from '../storage/boards.ts';
import type { Caller } from './caller.ts';

const WRITER = 'api';

/** Why this decision cannot count. */
function objection(state: IncidentState, digest: string, now: Date): string | undefined {
  const { proposal, outcome, ending, follows } = state;
  if (outcome?.by)
    return `${outcome.by} has already ${outcome.result === 'withdrawn' ? 'taken over' : `${outcome.result} this`}.`;
  if (proposal && (outcome?.result === 'expired' || expiryFields(state, now)))
    return `The proposal expired at ${proposal.expiresAt}.`;
  if (outcome) return `The proposal was withdrawn. ${outcome.reason}`;
  if (ending) return `The incident has ended as ${ending.status}, with nothing to decide.`;
  if (follows) return `This incident follows ${follows.incident}; decide there.`;
  if (!proposal) return 'Nothing has been proposed yet.';
  return digest === proposal.digest
    ? undefined
    : 'That digest is not the one of this proposal. Look at the incident again.';
}

/** Competes for the one write of the outcome, then wakes the workflow, which follows the winner. */
export async function decide(runtime: Runtime, board: Board, caller: Caller, request: DecisionRequest): Promise<void> {
  const by = caller.name;
  const { decision, digest } = request;
  const reason = request.reason?.trim() || undefined;
  const now = runtime.now();
  const at = now.toISOString();
  if (decision === 'approve' && !expiryFields(board.state, now)) await withdrawIfOutdated(runtime, board, WRITER);
  // Before the outcome, so that Remediate finds it. Alone it allows nothing.
  if (decision === 'approve' && !objection(board.state, digest, now)) {
    await recordApproval(runtime.approvals, { incident: board.id, digest, by: runtime.redactor.text(by) }, now);
  }

  const counted = await board.writeIf(WRITER, (state) => {
    if (objection(state, digest, now)) return undefined;
    if (decision === 'approve') return { outcome: { result: 'approved', at, by, digest, reason } };
    const why = `${by} rejected ${state.proposal?.action}${reason ? `: ${reason}` : '.'}`;
    return { ...endingFields(state, now, 'rejected', why), outcome: { result: 'rejected', at, by, digest, reason } };
  });
  const refusal = counted ? undefined : objection(board.state, digest, now);
  if (!counted) await board.writeIf(WRITER, (state) => expiryFields(state, now) ?? {});
  // After a repeat too: the first caller may have been cut off before it could.
  if (board.state.outcome && !board.state.closed) await wake(runtime, board.id);
  if (refusal) throw new Refusal(409, refusal);
}
