import * as z from 'zod';

/** Who must approve a proposal: so many different people, each a member of every one of the groups. */
export const approvalRuleSchema = z.object({ count: z.number(), groups: z.array(z.string()) });

/** One person's approval, for people to read. Only the `Approvals` table can allow an action. */
export const approvalGivenSchema = z.object({ by: z.string(), at: z.string(), reason: z.string().optional() });

export type ApprovalRule = z.infer<typeof approvalRuleSchema>;
