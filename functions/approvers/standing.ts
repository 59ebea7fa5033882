import { findService } from '../../shared/config/config.ts';
import { hashOf } from '../../shared/hash.ts';
import {
  type ApprovalGiven,
  type ApprovalRule,
  isAnyOne,
  progressText,
  ruleText,
  type Standing,
  tally,
} from '../../shared/incident/approval.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { openingOf, statusOf } from '../../shared/incident/view.ts';
import type { Caller } from '../api/caller.ts';
import type { Runtime } from '../runtime.ts';
import { LOCAL_MODE, whyNotApprove, whyNotReject } from './rights.ts';
import { groupsNamedIn, ownRuleOf, ruleInForce } from './rule.ts';

type Approver = Pick<ApprovalGiven, 'by' | 'person' | 'groups'>;

/** The caller, as an approval records them. */
export function approverOf(runtime: Runtime, caller: Caller): Approver {
  const named = groupsNamedIn(runtime.config);
  const groups = [...new Set(caller.groups)].filter((group) => named.includes(group));
  return { by: runtime.redactor.text(caller.name), person: caller.person, groups: groups.length ? groups : undefined };
}

/** Names an approver's field on the blackboard. An unverified name never shares one with the person whose address it is. */
export const keyOfApprover = ({ by, person }: Approver): string => hashOf(person ? { person } : { by }).slice(0, 12);

/** Whether one of the approvals is this person's already. If they have joined a group since, they may approve again. */
export function isAmong(approvals: readonly Approver[], approver: Approver): boolean {
  const { groups = [] } = approver;
  return approvals.some(
    (one) => keyOfApprover(one) === keyOfApprover(approver) && groups.every((group) => one.groups?.includes(group)),
  );
}

function localNote(rule: ApprovalRule, caller: Caller): string | undefined {
  if (caller.via !== 'local' || rule.count <= 1) return undefined;
  return `${LOCAL_MODE}, ${caller.name}, and this takes ${ruleText(rule)}. Approving on this machine alone cannot make it run.`;
}

/** The answer to someone who approves again. */
export function repeatText(rule: ApprovalRule, approvals: readonly Approver[], caller: Caller): string {
  const repeat = `${caller.person ?? caller.name} has already approved this, and counts once. It has ${progressText(rule, approvals)}`;
  return [repeat, localNote(rule, caller)].filter(Boolean).join(' ');
}

/** Why the caller may not make this decision, whatever state the incident is in. */
export function whyNotDecide(runtime: Runtime, log: IncidentLog, rule: ApprovalRule, caller: Caller) {
  const service = findService(runtime.config, openingOf(log).service);
  return {
    approve: whyNotApprove(rule, caller),
    reject: whyNotReject(rule, service ? ownRuleOf(service) : rule, caller),
  };
}

/** What the caller can do about the proposal that is waiting. */
export function standingOf(runtime: Runtime, log: IncidentLog, caller: Caller): Standing {
  if (statusOf(log.state) !== 'awaiting-approval') return {};
  const rule = ruleInForce(runtime, log);
  const { approve, reject } = whyNotDecide(runtime, log, rule, caller);
  const approvals = log.all('approval');
  const isRepeat = isAmong(approvals, approverOf(runtime, caller)) && tally(rule, approvals).missing > 0;
  const note = localNote(rule, caller);
  const given = `${caller.person ?? caller.name} has approved this, and counts once.`;
  const repeat = isRepeat ? [given, note].filter(Boolean).join(' ') : undefined;
  return {
    approvalRule: isAnyOne(rule) ? undefined : rule,
    cannotApprove: approve ?? repeat,
    cannotReject: reject,
    approvalNote: (approve ?? repeat) ? undefined : note,
  };
}
