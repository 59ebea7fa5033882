import * as z from 'zod';
import { alertSchema } from '../alarms/alert.ts';
import { storedEvidenceSchema } from '../evidence/stored.ts';
import { judgementSchema } from '../incident/aftermath.ts';
import { approvalGivenSchema, standingSchema } from '../incident/approval.ts';
import { diagnosisSchema } from '../incident/diagnosis.ts';
import { purposeSchema } from '../incident/follow-up.ts';
import { investigationEndSchema, modelTurnSchema } from '../incident/investigation.ts';
import { proposalSchema } from '../incident/proposal.ts';
import {
  actionEndSchema,
  endingSchema,
  holdSchema,
  noteSchema,
  noticeKindSchema,
  noticeRecordSchema,
  outcomeSchema,
  runbookAdviceSchema,
  statusSchema,
  verificationSchema,
} from '../incident/records.ts';

/** An incident as a list shows it. */
export const incidentSummarySchema = z.object({
  id: z.string(),
  service: z.string(),
  status: statusSchema,
  openedAt: z.string(),
  evidence: z.array(storedEvidenceSchema.pick({ id: true, tool: true, status: true })),
  diagnosis: diagnosisSchema.nullable(),
  /** Stays after the decision, as a record; only `awaiting-approval` means that it can be decided. */
  proposal: proposalSchema.nullable(),
  /** The incident whose fix this one waits for, as both have the same resource. */
  follows: z.string().nullable(),
  ending: endingSchema.nullable(),
  /** The incidents before and after it in a chain of follow-ups. */
  after: z.string().nullable().default(null),
  next: z.string().nullable().default(null),
  purpose: purposeSchema.nullable().default(null),
  /** When the alarms that still fired at its end had all cleared. */
  clearedAt: z.string().nullable().default(null),
  markedFixed: z.object({ by: z.string(), at: z.string() }).nullable().default(null),
  judgement: judgementSchema.nullable().default(null),
  /** It has ended, and its trouble has not. */
  needsPerson: z.boolean().default(false),
  /** The later incident of the service that took its place, where no follow-up did. */
  replacedBy: z.string().nullable().default(null),
  /** The holds that stand on its resources now. Of the lists, only that of incidents that need a person has them. */
  holds: z.array(holdSchema).default([]),
});

/** One incident of a chain, as the others show it. */
const chainStepSchema = z.object({
  id: z.string(),
  status: statusSchema,
  openedAt: z.string(),
  openedBy: z.string().nullable(),
  purpose: purposeSchema.nullable(),
  /** What it proposed. */
  action: z.string().nullable(),
  follows: z.string().nullable().optional(),
  ending: endingSchema.nullable(),
});

export const incidentSchema = incidentSummarySchema.extend({
  since: z.string(),
  openedBy: z.string().nullable(),
  /** The newest state of each alarm. */
  alerts: z.array(alertSchema),
  /** The first round, then what a model asked for. */
  evidence: z.array(storedEvidenceSchema),
  /** The newest recheck or round of verification. */
  latestChecks: z.array(storedEvidenceSchema),
  /** The newest whole reading of each metric since the diagnosis, which carries its chart past the action. */
  latestMetrics: z.array(storedEvidenceSchema).default([]),
  investigation: z
    .object({
      question: z.string().nullable(),
      turns: z.array(modelTurnSchema),
      end: investigationEndSchema.nullable(),
    })
    .nullable(),
  runbook: runbookAdviceSchema.nullable(),
  followers: z.array(
    z.object({ id: z.string(), service: z.string(), status: statusSchema.optional(), ending: endingSchema.optional() }),
  ),
  /** Every service that its fix would touch: its own, its followers', and those that share the resource. */
  affects: z.array(z.string()).default([]),
  /** Oldest first, with this incident in its place. Empty where there is no follow-up. */
  chain: z.array(chainStepSchema).default([]),
  /** Once its action has run: whether an undo can be asked for, and if not, why. */
  undo: z.object({ offered: z.boolean(), reason: z.string().optional() }).optional(),
  /** Who has approved so far. */
  approvals: z.array(approvalGivenSchema).default([]),
  ...standingSchema.shape,
  /** Why the waiting proposal can no longer be approved, after a change of the configuration. */
  outdated: z.string().optional(),
  outcome: outcomeSchema.nullable(),
  action: z.object({ startedAt: z.string(), end: actionEndSchema.nullable() }).nullable(),
  verification: z.array(verificationSchema),
  takenOver: holdSchema.nullable(),
  /** The latest attempt at each of its notices. */
  notices: z.array(noticeRecordSchema.extend({ kind: noticeKindSchema })).default([]),
  notes: z.array(noteSchema),
  /** The workflow has ended. */
  closed: z.boolean(),
});

export type IncidentSummary = z.infer<typeof incidentSummarySchema>;
export type ChainStep = z.infer<typeof chainStepSchema>;
export type Incident = z.infer<typeof incidentSchema>;
