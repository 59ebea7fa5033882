import { isRecent } from '../../shared/clock.ts';
import { type ApprovalGiven, ruleText, tally } from '../../shared/incident/approval.ts';
import { digestOf } from '../../shared/incident/digest.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { span } from '../../shared/text.ts';
import { ruleInForce } from '../approvers/rule.ts';
import { holdsOn } from '../resources/holds.ts';
import { lockedBy, resourcesOf } from '../resources/of-incident.ts';
import { approvalsOf } from '../storage/approvals.ts';
import { reasonOutdated } from './outdated-proposal.ts';
import { locksOn } from './resource-lock.ts';
import type { StepContext } from './step.ts';

/** An approval is for now: after a redrive or a long stop, its author may no longer want it. */
const APPROVAL_LIFE_MS = 15 * 60_000;

/** Why the action must not start. Any role can append to the blackboard, so only `Approvals` can allow it. */
export async function reasonNotToAct(context: StepContext, proposal: Proposal): Promise<string | undefined> {
  const { board, runtime, service } = context;
  const { outcome, diagnosis } = board.state;
  if (!diagnosis || outcome?.result !== 'approved' || board.historyOf('outcome').length !== 1)
    return 'the log shows no single approval';

  const digest = digestOf(board.id, proposal);
  const [target, ...others] = lockedBy(runtime, service, board.state);
  const locked = [[proposal.resource, ...target.names], ...others.map(({ names }) => names)];
  const [rows, locks, [hold]] = await Promise.all([
    approvalsOf(runtime.approvals, { incident: board.id, digest }),
    Promise.all(locked.map((names) => locksOn(runtime, names))),
    holdsOn(runtime, resourcesOf(runtime, board)),
  ]);
  const unapproved = reasonUnapproved(context, proposal, rows);
  if (unapproved) return unapproved;
  if (hold) return `${hold.by} is handling this until ${hold.until}`;
  const outdated = await reasonOutdated(runtime, board, proposal);
  if (outdated) return outdated;
  const isLocked = locks.every((row) => row.some(({ incident }) => incident === board.id));
  return isLocked ? undefined : `this incident does not hold the lock on ${proposal.resource}`;
}

/** Earlier approvals stand for as long as the proposal does. The one that completed them must be recent. */
function reasonUnapproved({ board, runtime }: StepContext, proposal: Proposal, rows: readonly ApprovalGiven[]) {
  const isDecisive = ({ by }: ApprovalGiven) => by === board.state.outcome?.by;
  if (!rows.some(isDecisive)) return 'no approval of this exact plan is on record';
  const inTime = rows.filter(({ at }) => new Date(at) <= new Date(proposal.expiresAt));
  const last = inTime.findLast(isDecisive);
  if (!last) return 'it was approved after it had expired';
  if (!isRecent(last.at, runtime.now(), APPROVAL_LIFE_MS)) {
    return `its approval is more than ${span(APPROVAL_LIFE_MS)} old`;
  }
  const rule = ruleInForce(runtime, board);
  const { given, missing } = tally(rule, inTime);
  return missing > 0 ? `it takes the approval of ${ruleText(rule)}, and has ${given} of ${given + missing}` : undefined;
}
