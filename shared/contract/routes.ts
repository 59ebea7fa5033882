import * as z from 'zod';
import { alertSchema, alertSourceSchema } from '../alarms/alert.ts';
import { duration } from '../config/values.ts';
import { storedObservationSchema } from '../evidence/stored.ts';
import { causeSchema } from '../incident/causes.ts';
import { statusSchema } from '../incident/records.ts';
import { isBlank } from '../text.ts';

const words = z
  .string()
  .trim()
  .max(2000)
  .refine((text) => !isBlank(text), 'cannot be blank');

/** Every refusal's body. */
export const refusalSchema = z.object({ error: z.string() });

/** `GET /api/session` */
export const sessionSchema = z.object({
  name: z.string(),
  mayDecide: z.boolean(),
  /** For a member of a service's own group who is no general approver: the services that they make changes for. */
  onlyFor: z.array(z.string()).optional(),
  services: z.array(z.string()),
  agents: z.array(z.string()),
  /** By service: the actions that a person can pick. */
  actions: z.record(z.string(), z.array(z.object({ name: z.string(), type: z.string() }))).default({}),
  servicesWithNoChannel: z.array(z.string()).default([]),
  /** Deployed: what `--stack` and `--region` take to reach it. */
  stack: z.string().optional(),
  region: z.string().optional(),
});

/** `GET /console.json`, open to anyone: how the console signs in. */
export const signInSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('token') }),
  z.object({
    kind: z.literal('oidc'),
    authority: z.string(),
    clientId: z.string(),
    scope: z.string(),
    logoutUrl: z.string().optional(),
  }),
]);

/** `POST /api/alarms` */
export const deliverySchema = z.object({
  source: alertSourceSchema.nullable(),
  alerts: z.array(
    alertSchema.pick({ name: true, state: true, at: true }).extend({
      service: z.string().nullable(),
      incident: z.string().nullable(),
      /** A dry run gives it only for an alert that would be left quiet. */
      result: z.enum(['opened', 'joined', 'repeat', 'quiet', 'suppressed', 'unmatched']).optional(),
    }),
  ),
  reason: z.string().optional(),
});

/** `GET /api/alarms/unmatched`, as an array. */
export const unmatchedAlarmSchema = z.object({ name: z.string(), count: z.number(), lastAt: z.string() });

export const unreadPayloadSchema = z.object({ reason: z.string(), count: z.number(), lastAt: z.string() });

/** `GET /api/unheard`: what has not reached a person. */
export const unheardSchema = z.object({
  notices: z.array(z.object({ incident: z.string(), service: z.string(), detail: z.string(), since: z.string() })),
  /** Alarm payloads that were refused, or read only in part. */
  payloads: z.array(unreadPayloadSchema),
  muted: z.array(unmatchedAlarmSchema),
});

/** `POST /api/notices/test` */
export const testNoticeRequestSchema = z.object({ services: z.array(z.string()).optional() });

/** `GET /api/incidents`; the next page is in the `Link` header. */
export const listQuerySchema = z.object({
  service: z.string().max(200).optional(),
  status: statusSchema.optional(),
  /** Only ended incidents whose trouble has not ended. */
  needs: z.literal('person').optional(),
  limit: z.coerce.number().int().min(1).max(200).default(100),
  before: z.string().max(80).optional(),
});

/** `POST /api/incidents` opens one by hand. */
export const investigateRequestSchema = z.object({
  service: z.string(),
  since: z.iso.datetime().optional(),
  question: words.optional(),
  /** The action to propose, whatever the runbook says. */
  action: z.string().max(200).optional(),
});

/** `POST /api/incidents/ID/follow-up` looks again, or proposes the action that is named. */
export const followUpRequestSchema = investigateRequestSchema.pick({ action: true });

/** `POST /api/incidents/ID/decision` */
export const decisionRequestSchema = z
  .object({
    decision: z.enum(['approve', 'reject']),
    digest: z.string().max(200),
    reason: z.string().max(2000).optional(),
  })
  .refine(({ decision, reason }) => decision === 'approve' || reason === undefined || !isBlank(reason), {
    path: ['reason'],
    error: 'cannot be blank: say why the proposal is rejected',
  });

/** `POST /api/incidents/ID/takeover` */
export const takeoverRequestSchema = z.object({ holdFor: duration.prefault('1h') });

/** `POST /api/incidents/ID/release`; the caller's own hold unless `holder` is given. */
export const releaseRequestSchema = z.object({ holder: z.string().optional() });

/** `POST /api/incidents/ID/notes` */
export const noteRequestSchema = z
  .object({
    text: words.optional(),
    realCause: causeSchema.optional(),
    falseAlarm: z.boolean().optional(),
    right: z.boolean().optional(),
    fixed: z.boolean().optional(),
  })
  .refine(
    (note) => note.text || note.realCause || note.falseAlarm || note.fixed || note.right !== undefined,
    'give text, realCause, falseAlarm, right or fixed',
  )
  .refine((note) => !(note.right && note.falseAlarm), 'a diagnosis cannot be both right and a false alarm');

/** `POST /api/services/NAME/check`, as an array: every probe, tried once. */
export const probeTrialSchema = storedObservationSchema.extend({
  probe: z.string(),
  /** What to change so that it sees all that it should. */
  remedy: z.string().optional(),
});

export type Session = z.infer<typeof sessionSchema>;
export type SignIn = z.infer<typeof signInSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type Unheard = z.infer<typeof unheardSchema>;
export type ListQuery = z.infer<typeof listQuerySchema>;
export type DecisionRequest = z.infer<typeof decisionRequestSchema>;
export type NoteRequest = z.infer<typeof noteRequestSchema>;
export type ProbeTrial = z.infer<typeof probeTrialSchema>;
