import { progressText } from '../../shared/incident/approval.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { expiryFields } from '../../shared/incident/endings.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { startOfRound } from '../../shared/incident/rounds.ts';
import { ruleInForce } from '../approvers/rule.ts';
import type { Runtime } from '../runtime.ts';

export interface Standing {
  /** What has become of the action, for the message's title. Absent while it can still be decided. */
  readonly verdict?: string;
  readonly lines: readonly string[];
}

/** Where a proposal stands now. */
export function standingOf(runtime: Runtime, log: IncidentLog, proposal: Proposal): Standing {
  const { outcome, ending, next, actionEnded } = { ...log.state, ...expiryFields(log.state, runtime.now()) };
  const given = log.all('approval');
  const approvers = given.length === 0 && outcome?.result === 'approved' ? [outcome] : given;
  const approvals = approvers.map(({ by, reason }) => `Approved by ${by}${reason ? `: ${reason}` : '.'}`);
  const standing = (verdict: string, line: string | undefined): Standing => ({
    verdict,
    lines: [line, next && `Incident ${next.incident} goes on from here.`, ...approvals].flatMap((one) => one ?? []),
  });

  if (!outcome) {
    const progress = given.length > 0 ? progressText(ruleInForce(runtime, log), given) : 'Nobody has approved it yet.';
    return { lines: [`${progress} It expires at ${proposal.expiresAt}.`, ...approvals] };
  }
  if (outcome.result === 'rejected')
    return standing('was rejected', `Rejected by ${outcome.by}${outcome.reason ? `: ${outcome.reason}` : '.'}`);
  if (outcome.result === 'expired') return standing('expired', outcome.reason);
  if (outcome.result === 'withdrawn') return standing('was withdrawn', outcome.reason);
  if (ending) return standing(`was approved, and the incident ended as ${ending.status}`, ending.reason);
  if (actionEnded) return standing('was started, and is being verified', actionEnded.detail);
  if (log.state.watching) return standing('was approved, but is not needed', 'The checks pass again without it.');
  if (isRunning(log)) return standing('is running', undefined);
  return standing('was approved', 'Pizarra is checking once more that it is still called for.');
}

/** Remediation does not call Slack, so the action counts as running from the look that lets it start. */
function isRunning(log: IncidentLog): boolean {
  const look = log.all('recheck').at(-1);
  const approvedAt = log.entries.find(({ field }) => field === 'outcome')?.seq ?? Infinity;
  return Boolean(log.state.actionStarted || (look?.causeHolds && approvedAt <= startOfRound(look.round)));
}
