import * as z from 'zod';
import { approvalRuleSchema } from './approval.ts';
import { historySchema } from './history.ts';

/** One exact change, as an action worked it out and as the approver sees it. */
export const planSchema = z.object({
  /** One line in the imperative: "Start the database orders-db". */
  summary: z.string(),
  target: z.string(),
  /** Everything that `start` and `poll` need. Never a secret. */
  parameters: z.record(z.string(), z.json()),
  before: z.string().optional(),
  after: z.string().optional(),
  /** One line for each thing it touches, such as each connection that it will end. */
  details: z.array(z.string()),
  sideEffects: z.array(z.string()),
  /** Whether it can be reversed, and one sentence on how, or on why not. */
  undo: z.object({ possible: z.boolean(), summary: z.string() }).optional(),
});

/** A new field is optional, never defaulted: a default would change the digest of every waiting proposal. */
export const proposalSchema = planSchema.extend({
  /** The action's name in the configuration. */
  action: z.string(),
  type: z.string(),
  /** A hash of the action's configuration without its secrets, by which its runs are counted. */
  definition: z.string(),
  /** A keyed hash of all of it and of its target, so that any edit after the proposal stops it. */
  fingerprint: z.string().optional(),
  /** What is locked and rate-limited. */
  resource: z.string(),
  /** Who picked the action, or asked for the undo. Absent where the runbook chose. */
  chosenBy: z.string().optional(),
  /** For a pick or an undo: the service or dependencies that it is taken to change, in place of the diagnosis's subject. */
  subjects: z.array(z.string()).optional(),
  /** The incident whose action this reverses. */
  undoes: z.string().optional(),
  history: historySchema.optional(),
  /** Absent where any one approver is enough. */
  approval: approvalRuleSchema.optional(),
  expiresAt: z.string(),
  digest: z.string(),
});

export type Plan = z.infer<typeof planSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
