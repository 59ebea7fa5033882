import * as z from 'zod';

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
});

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
  expiresAt: z.string(),
  digest: z.string(),
});

export type Plan = z.infer<typeof planSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
