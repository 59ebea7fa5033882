import * as z from 'zod';
import { storedCauseSchema } from './causes.ts';
import { purposeSchema } from './follow-up.ts';
import { planSchema } from './proposal.ts';

const OPEN_STATUSES = ['investigating', 'awaiting-approval', 'remediating', 'verifying'] as const;
const FINAL_STATUSES = ['resolved', 'recovered', 'rejected', 'expired', 'escalated', 'failed'] as const;
export const statusSchema = z.enum([...OPEN_STATUSES, ...FINAL_STATUSES]);

export const openingSchema = z.object({
  /** The chain's seed, so that an exported log can be audited alone. */
  id: z.string(),
  service: z.string(),
  at: z.string(),
  /** When the trouble is taken to have begun. */
  since: z.string(),
  /** Who opened it by hand; absent for an alarm. */
  by: z.string().optional(),
  question: z.string().optional(),
  /** A follow-up: the incident before it, and the first of its chain. */
  after: z.string().optional(),
  chain: z.string().optional(),
  purpose: purposeSchema.optional(),
});

export const runbookAdviceSchema = z.object({
  notes: z.array(z.string()),
  /** In observe mode: what would have been proposed. */
  wouldPropose: planSchema.extend({ action: z.string() }).optional(),
});

/** How the wait for approval ended. Deciders compete for this one write. */
export const outcomeSchema = z.object({
  result: z.enum(['approved', 'rejected', 'expired', 'withdrawn']),
  at: z.string(),
  by: z.string().optional(),
  digest: z.string().optional(),
  reason: z.string().optional(),
});

export const actionEndSchema = z.object({
  result: z.enum(['succeeded', 'failed', 'refused', 'unknown']),
  detail: z.string(),
  at: z.string(),
});

/** One round of verification. */
export const verificationSchema = z.object({
  round: z.string(),
  at: z.string(),
  passed: z.boolean(),
  /** Passes in a row so far, and how many it takes. */
  streak: z.number(),
  needed: z.number(),
  /** What has not passed, in words. */
  waitingFor: z.array(z.string()),
});

export const endingSchema = z.object({ status: z.enum(FINAL_STATUSES), reason: z.string(), at: z.string() });

export const noteSchema = z.object({
  by: z.string(),
  at: z.string(),
  text: z.string().optional(),
  realCause: storedCauseSchema.optional(),
  falseAlarm: z.boolean().optional(),
  /** Whether the diagnosis was right. */
  right: z.boolean().optional(),
  /** The trouble is over, though Pizarra did not see that. */
  fixed: z.boolean().optional(),
});

export const holdSchema = z.object({ by: z.string(), until: z.string(), at: z.string().optional() });

export const noticeKindSchema = z.enum(['approval-requested', 'reminder', 'closed']);

export const receiptSchema = z.object({
  /** The channel's type and its place in the configuration, never its address. */
  channel: z.string(),
  ok: z.boolean(),
  detail: z.string().optional(),
});

/** One attempt at a notice. `uncovered` means that there is no channel for it. */
export const noticeRecordSchema = z.object({
  state: z.enum(['sent', 'failed', 'withheld', 'uncovered']),
  at: z.string(),
  detail: z.string().optional(),
  urgency: z.enum(['page', 'settled', 'info']).optional(),
  /** `id` is the channel's, and outlasts a change of its place. */
  receipts: z.array(receiptSchema.extend({ id: z.string() })).optional(),
  /** The last entry that the notice knew of. */
  asOf: z.number().optional(),
  /** The incident whose notice made this one needless. */
  through: z.string().optional(),
});

export type Status = z.infer<typeof statusSchema>;
export type Opening = z.infer<typeof openingSchema>;
export type ActionEnd = z.infer<typeof actionEndSchema>;
export type Verification = z.infer<typeof verificationSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type Hold = z.infer<typeof holdSchema>;
export type NoticeKind = z.infer<typeof noticeKindSchema>;
export type NoticeRecord = z.infer<typeof noticeRecordSchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type Urgency = NonNullable<NoticeRecord['urgency']>;

export const isHealthy = (status: Status): boolean => status === 'resolved' || status === 'recovered';

export function isFinal(status: Status): status is Ending['status'] {
  return FINAL_STATUSES.some((final) => final === status);
}
