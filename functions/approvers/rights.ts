import { type Config, servicesOf } from '../../shared/config/config.ts';
import { GENERAL_GROUP } from '../../shared/config/people.ts';
import { type ApprovalRule, admits, ruleText } from '../../shared/incident/approval.ts';
import type { Caller } from '../api/caller.ts';

export const LOCAL_MODE = 'Local mode knows one person';

/** The services whose own group the caller is in. */
export function servicesLedBy(config: Config, { groups = [] }: Caller): string[] {
  return servicesOf(config).flatMap(({ name, approval: { group } }) => (group && groups.includes(group) ? name : []));
}

const isInGroupOf = (rule: ApprovalRule, caller: Caller) => rule.groups.length > 0 && admits(rule, caller);

/** Who may open, hold or follow up an incident: a general approver, the service's group, or a group that must approve. */
export function mayHandle(config: Config, caller: Caller, service: string, rule?: ApprovalRule): boolean {
  if (caller.may.has('decide') || servicesLedBy(config, caller).includes(service)) return true;
  return rule !== undefined && isInGroupOf(rule, caller);
}

/** Why the caller's approval cannot count under this rule, and how to mend that. */
export function whyNotApprove(rule: ApprovalRule, caller: Caller): string | undefined {
  const outsider = whyOutside(rule, caller);
  if (outsider) return outsider;
  // A local user who is not listed may approve, but `tally` never counts them in addition to anybody else.
  if (rule.count <= 1 || caller.person || caller.via === 'local') return undefined;
  return `This takes ${ruleText(rule)}, and Pizarra cannot tell which person ${caller.name} is. ${howToBeKnown(caller)}`;
}

/** Rejecting changes nothing, so the service's own approvers may do it even where another group must approve. */
export function whyNotReject(rule: ApprovalRule, own: ApprovalRule, caller: Caller): string | undefined {
  return whyOutside(own, caller) && whyOutside(rule, caller);
}

function whyOutside(rule: ApprovalRule, caller: Caller): string | undefined {
  if (rule.groups.length === 0) {
    if (caller.may.has('decide')) return undefined;
    const advice = caller.via === 'slack' ? ` Add ${GENERAL_GROUP} to their groups under people.` : '';
    return `${caller.name} may not decide on this; that takes a general approver.${advice}`;
  }
  if (admits(rule, caller)) return undefined;
  const group = rule.groups.join(' or ');
  return `${caller.name} is not in the group ${group}, which decides on this. ${howToJoin(caller, group)}`;
}

function howToJoin({ via, name, person }: Caller, group: string): string {
  if (via === 'console') return 'Have them added to that group in the user pool, and sign in again.';
  if (person) return `Add it to the groups of ${person} under people in the configuration.`;
  const identity = via === 'local' ? `local: ${name}` : 'their own IAM user or role under iam';
  const advice = `List them under people in the configuration, with ${identity}, and ${group} among their groups.`;
  return via === 'local' ? `${LOCAL_MODE}. ${advice}` : advice;
}

function howToBeKnown({ via }: Caller): string {
  return via === 'console'
    ? 'Verify the email address of that user, or list the user name as cognito under people in the configuration.'
    : "Approve in the console, or list the identity as iam under people in the configuration. A role's session name proves nothing.";
}
