import * as z from 'zod';
import { alertSchema } from '../alarms/alert.ts';
import type { Entry } from '../blackboard/entry.ts';
import type { FamilyOf, Fields } from '../blackboard/fields.ts';
import { evidenceSchema } from '../evidence/evidence.ts';
import { storedEvidenceSchema } from '../evidence/stored.ts';
import { approvalGivenSchema } from './approval.ts';
import { causeSchema } from './causes.ts';
import { diagnosisSchema } from './diagnosis.ts';
import { investigationEndSchema, modelTurnSchema } from './investigation.ts';
import { proposalSchema } from './proposal.ts';
import {
  actionEndSchema,
  endingSchema,
  holdSchema,
  noteSchema,
  noticeRecordSchema,
  openingSchema,
  outcomeSchema,
  runbookAdviceSchema,
  verificationSchema,
} from './records.ts';

const moment = z.object({ at: z.string() });

/** An incident's blackboard, roughly in the order of writing. No step overwrites another's field. */
export const incidentFields = z.object({
  opened: openingSchema,
  'alert:*': alertSchema,
  'evidence:*': storedEvidenceSchema,
  diagnosis: diagnosisSchema,
  'turn:*': modelTurnSchema,
  investigation: investigationEndSchema,
  runbook: runbookAdviceSchema,
  proposal: proposalSchema,
  follows: z.object({ incident: z.string(), resource: z.string() }),
  'follower:*': z.object({ id: z.string(), service: z.string() }),
  'approval:*': approvalGivenSchema,
  outcome: outcomeSchema,
  takenOver: holdSchema,
  /** The hold no longer stood when the incident ended. */
  holdEnded: moment,
  /** `by` ended the hold of `holder` early. */
  'release:*': z.object({ by: z.string(), holder: z.string(), at: z.string() }),
  'recheck:*': z.object({
    round: z.string(),
    at: z.string(),
    causeHolds: z.boolean(),
    summary: z.string(),
    /** When to look again unasked: the alarms had cleared, and a metric had yet to come back. */
    againAt: z.string().optional(),
  }),
  actionStarted: moment,
  actionHandle: z.string(),
  /** What the action's start found and did, where its plan cannot tell. An undo goes by it. */
  actionChanged: proposalSchema.shape.parameters,
  /** Why `start` gave no answer. */
  actionError: z.string(),
  actionEnded: actionEndSchema,
  /** Verification without an action of its own: after another incident's fix, or while an alarm catches up. */
  watching: z.object({ since: z.string(), at: z.string(), fixedBy: z.string().optional() }),
  'verification:*': verificationSchema,
  ending: endingSchema,
  /** The follow-up that goes on from this incident, with all that it takes to open it. */
  next: openingSchema.pick({ by: true, since: true, purpose: true }).partial().extend({ incident: z.string() }),
  'notice:*': noticeRecordSchema,
  closed: moment,
  /** When the last of the alarms that still fired at its end cleared. */
  cleared: moment,
  /** A later incident of the service has taken its place, though not as a follow-up. */
  replacedBy: z.object({ incident: z.string() }),
  'note:*': noteSchema,
});

/** What this version may write. Reading takes more: causes and kinds of evidence that a later version has added. */
export const writableFields = incidentFields.extend({
  'evidence:*': evidenceSchema,
  diagnosis: diagnosisSchema.extend({ cause: causeSchema }),
  'note:*': noteSchema.extend({ realCause: causeSchema.optional() }),
});

type Schema = typeof incidentFields;
export type IncidentState = Fields<Schema>;

/** The part of an incident's blackboard that pure code reads. */
export interface IncidentLog {
  readonly id: string;
  readonly state: IncidentState;
  readonly entries: readonly Entry[];
  all<Family extends FamilyOf<Schema>>(family: Family): z.infer<Schema['shape'][`${Family}:*`]>[];
}

/** One field of a family, to write. TypeScript would lose the family's type in a computed key. */
export function member<Family extends FamilyOf<Schema>>(
  family: Family,
  key: string,
  value: z.infer<Schema['shape'][`${Family}:*`]>,
): IncidentState {
  return { [`${family}:${key}`]: value } as IncidentState;
}
