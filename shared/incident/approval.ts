import * as z from 'zod';

/**
 * Who must approve a proposal: `count` different people. With `groups`, each of them must be in at least one of those,
 * and every group must have its share among them. Someone in two groups speaks for both, and is still one person.
 */
export const approvalRuleSchema = z.object({
  count: z.number(),
  groups: z.array(z.string()),
  /** With several groups: how many each must give, in the same order. */
  shares: z.array(z.number()).optional(),
});

/** One person's approval, for people to read. Only the `Approvals` table can allow an action. */
export const approvalGivenSchema = z.object({
  by: z.string(),
  at: z.string(),
  reason: z.string().optional(),
  /** Absent where nothing proves which person it was. */
  person: z.string().optional(),
  /** Those of their groups that a service names. */
  groups: z.array(z.string()).optional(),
});

/** What one caller can do about a proposal that is waiting. */
export const standingSchema = z.object({
  /** The rule in force, which may be stricter than the proposal's. Absent where any one approver is enough. */
  approvalRule: approvalRuleSchema.optional(),
  /** Why the caller cannot approve this proposal, or cannot again. */
  cannotApprove: z.string().optional(),
  cannotReject: z.string().optional(),
  /** What the caller should know before approving. */
  approvalNote: z.string().optional(),
});

export type Standing = z.infer<typeof standingSchema>;
export type ApprovalRule = z.infer<typeof approvalRuleSchema>;
export type ApprovalGiven = z.infer<typeof approvalGivenSchema>;

interface Approver {
  readonly person?: string;
  readonly groups?: readonly string[];
}

export const ANY_ONE: ApprovalRule = { count: 1, groups: [] };

export const isAnyOne = ({ count, groups }: ApprovalRule): boolean => count <= 1 && groups.length === 0;

const sharesOf = ({ count, groups, shares }: ApprovalRule) =>
  groups.map((group, index) => ({ group, share: shares?.[index] ?? count }));

/** One rule that is met only when all of these are. */
export function strictestOf(rules: readonly ApprovalRule[]): ApprovalRule {
  const count = Math.max(1, ...rules.map((rule) => rule.count));
  const asked = rules.flatMap(sharesOf);
  const groups = [...new Set(asked.map(({ group }) => group))].sort();
  if (groups.length < 2) return { count, groups };
  const shares = groups.map((name) => Math.max(...asked.map(({ group, share }) => (group === name ? share : 0))));
  return { count, groups, shares };
}

/** Whether the rule takes an approval from someone in these groups. */
export const admits = (rule: ApprovalRule, { groups = [] }: Approver): boolean =>
  rule.groups.length === 0 || rule.groups.some((group) => groups.includes(group));

/** An approver who is not known to be any one person could be any of the others, so adds nothing to them. */
function peopleAmong(approvers: readonly Approver[]): number {
  const known = new Set(approvers.flatMap(({ person }) => person ?? []));
  return Math.max(known.size, Math.min(approvers.length, 1));
}

/** How many people count so far, how many more it takes, and which groups are still short. */
export function tally(rule: ApprovalRule, approvers: readonly Approver[]) {
  const admitted = approvers.filter((approver) => admits(rule, approver));
  const given = peopleAmong(admitted);
  const short = sharesOf(rule)
    .map(({ group, share }) => ({
      group,
      share: share - peopleAmong(admitted.filter(({ groups }) => groups?.includes(group))),
    }))
    .filter(({ share }) => share > 0);
  const ofGroups = short.reduce((sum, { share }) => sum + share, 0);
  return { given, missing: Math.max(rule.count - given, ofGroups), short };
}

const people = (count: number) => (count === 1 ? '1 person' : `${count} different people`);
const listed = (shares: ReturnType<typeof sharesOf>) =>
  shares.map(({ group, share }) => `${share} from ${group}`).join(' and ');

/** "2 different people from payments", or "2 from payments and 1 from data" */
export function ruleText(rule: ApprovalRule): string {
  const { count, groups, shares = [] } = rule;
  if (groups.length < 2) return people(count) + (groups[0] ? ` from ${groups[0]}` : '');
  return listed(sharesOf(rule)) + (count > Math.max(...shares) ? `, and ${people(count)} in all` : '');
}

/** "1 of 2 approvals; it still needs 1 from payments." */
export function progressText(rule: ApprovalRule, approvers: readonly Approver[]): string {
  const { given, missing, short } = tally(rule, approvers);
  const total = given + missing;
  const sofar = `${given} of ${total} ${total === 1 ? 'approval' : 'approvals'}`;
  return short.length > 0 ? `${sofar}; it still needs ${listed(short)}.` : `${sofar}.`;
}
