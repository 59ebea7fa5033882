import type { DecisionRequest } from '../../shared/contract/routes.ts';
import { Refusal } from '../../shared/errors.ts';
import { type ApprovalRule, isAnyOne, tally } from '../../shared/incident/approval.ts';
import { type IncidentState, member } from '../../shared/incident/board.ts';
import { endingFields, expiryFields } from '../../shared/incident/endings.ts';
import { ruleInForce } from '../approvers/rule.ts';
import { approverOf, isAmong, keyOfApprover, repeatText, whyNotDecide } from '../approvers/standing.ts';
import { wake } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import { withdrawIfOutdated } from '../steps/outdated-proposal.ts';
import { type ApprovalRow, approvalsOf, asFirstKnown, recordApproval } from '../storage/approvals.ts';
import type { Board } from '../storage/boards.ts';
import type { Caller } from './caller.ts';

const WRITER = 'api';

interface Decision {
  readonly at: string;
  readonly by: string;
  readonly digest: string;
  readonly reason?: string;
}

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

/**
 * Records one person's decision. A rejection, or the approval that completes the rule, competes for the one write of the
 * outcome and then wakes the workflow, which follows the winner.
 */
export async function decide(runtime: Runtime, board: Board, caller: Caller, request: DecisionRequest): Promise<void> {
  const { decision, digest } = request;
  const rule = ruleInForce(runtime, board);
  const forbidden = whyNotDecide(runtime, board, rule, caller)[decision];
  if (forbidden) throw new Refusal(403, forbidden);

  const now = runtime.now();
  const made = { at: now.toISOString(), by: caller.name, digest, reason: request.reason?.trim() || undefined };
  const counted = await (decision === 'approve' ? approve(runtime, board, made, rule, caller) : reject(board, made));
  const refusal = objection(board.state, digest, now) ?? 'The incident has changed. Look at it again.';
  if (!counted) await board.writeIf(WRITER, (state) => expiryFields(state, now) ?? {});
  // After a repeat too, as the first caller may have been cut off; and after one approval of several, to update notices.
  if ((counted || board.state.outcome) && !board.state.closed) await wake(runtime, board.id);
  if (!counted) throw new Refusal(409, refusal);
}

async function reject(board: Board, made: Decision): Promise<boolean> {
  const { by, digest, reason } = made;
  const now = new Date(made.at);
  return board.writeIf(WRITER, (state) => {
    if (objection(state, digest, now)) return undefined;
    const why = `${by} rejected ${state.proposal?.action}${reason ? `: ${reason}` : '.'}`;
    return { ...endingFields(state, now, 'rejected', why), outcome: { result: 'rejected', ...made } };
  });
}

async function approve(runtime: Runtime, board: Board, made: Decision, rule: ApprovalRule, caller: Caller) {
  const { digest } = made;
  const now = new Date(made.at);
  if (!expiryFields(board.state, now)) await withdrawIfOutdated(runtime, board, WRITER);
  if (objection(board.state, digest, now)) return false;

  const plan = { incident: board.id, digest };
  const readRows = async () => (isAnyOne(rule) ? [] : approvalsOf(runtime.approvals, plan));
  const earlier = await readRows();
  const approver = asFirstKnown({ ...approverOf(runtime, caller), login: caller.login }, earlier);
  const wasShown = isAmong(board.all('approval'), approver);
  if (wasShown && isAmong(earlier, approver) && tally(rule, earlier).missing > 0) {
    throw new Refusal(409, repeatText(rule, earlier, caller));
  }
  // Before the outcome, so that Remediate finds it. Alone it allows nothing.
  const reason = made.reason && runtime.redactor.text(made.reason);
  await recordApproval(runtime.approvals, { ...plan, ...approver, reason }, now);
  // Each inserts and then reads, so of two who approve at once, at least one sees both rows.
  const rows = await readRows();
  const isMet = isAnyOne(rule) || tally(rule, rows).missing === 0;

  const written = await board.writeIf(WRITER, (state) => {
    if (objection(state, digest, now)) return undefined;
    return { ...notYetShown(state, rows), outcome: isMet ? { result: 'approved', ...made } : undefined };
  });
  // The other of the two may have written the outcome first, with this approval in it.
  return (
    written || (board.state.outcome?.result === 'approved' && !wasShown && isAmong(board.all('approval'), approver))
  );
}

/** Other people's too, since a call may have been cut off between its row and the blackboard. */
function notYetShown(state: IncidentState, rows: readonly ApprovalRow[]): IncidentState {
  const missing = rows.filter((row) => {
    const shown = state[`approval:${keyOfApprover(row)}`];
    return !shown || !isAmong([shown], row);
  });
  return Object.assign({}, ...missing.map(({ login, ...row }) => member('approval', keyOfApprover(row), row)));
}
