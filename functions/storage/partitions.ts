import * as z from 'zod';
import { alertSchema, alertSourceSchema } from '../../shared/alarms/alert.ts';
import { unmatchedAlarmSchema, unreadPayloadSchema } from '../../shared/contract/routes.ts';
import { holdSchema } from '../../shared/incident/records.ts';
import { Partition } from './control.ts';
import type { Table } from './insert-only.ts';

function partition<Row>(name: string, schema: z.ZodType<Row>) {
  return (control: Table) => new Partition(control, name, schema);
}

/** By service: the incident that its alarms join. */
export const claims = partition('claims', z.object({ incident: z.string() }));

/** By id: incidents that are not closed yet. A follow-up names the one that it comes `after`. */
export const openIncidents = partition(
  'open',
  z.object({ id: z.string(), service: z.string(), at: z.string(), after: z.string().optional() }),
);

const looseEndSchema = z.object({ id: z.string(), untold: z.boolean() });
export type LooseEnd = z.infer<typeof looseEndSchema>;

/** By id: closed incidents with a notice that has not got through, or with alarms that have yet to clear. */
export const looseEnds = partition('loose', looseEndSchema);

const seenAlertSchema = alertSchema
  .pick({ state: true, at: true, heardAt: true })
  .extend({ source: alertSourceSchema.optional(), name: z.string().optional(), incident: z.string().optional() });
export type SeenAlert = z.infer<typeof seenAlertSchema>;
const seenRowSchema = z.record(z.string(), seenAlertSchema);

/** By the first character of their keys: the newest transitions of one service's alerts that have been handled. */
export const seenAlerts = (control: Table, service: string) =>
  new Partition(control, `alerts#${service}`, seenRowSchema);

/** By alert key: the same, as version 0.1 stored it. */
export const singleSeenAlerts = partition('alerts', seenAlertSchema);

/** `seen` holds its latest transitions, so that a redelivery is not counted. */
const countedAlarmSchema = unmatchedAlarmSchema.extend({ seen: z.array(z.string()) });
export type CountedAlarm = z.infer<typeof countedAlarmSchema>;

/** By a hash of the name: alarms that opened nothing. */
export const unmatchedAlarms = partition('unmatched', countedAlarmSchema);
export const mutedAlarms = partition('muted', countedAlarmSchema);

/** By what was wrong: payloads that were refused, or read only in part. */
export const unreadPayloads = partition('unread', unreadPayloadSchema);

/** By incident: the newest task token. */
export const taskTokens = partition('tokens', z.string());

/** Namesakes in other accounts and Regions share a row, so each item names its resource. Version 0.1 named none. */
function byResource<Shape extends z.ZodRawShape>(name: string, fields: z.ZodObject<Shape>) {
  const item = fields.extend({ resource: z.string().optional() });
  return partition(name, z.union([z.array(item), item.transform((one) => [one])]));
}

const lockSchema = z.object({
  incident: z.string(),
  cause: z.string(),
  actionTimeoutMs: z.number(),
  /** The last few incidents to have had it, newest first. Close may have yet to file what became of them. */
  earlier: z.array(z.string()).optional(),
});
export type Lock = z.infer<typeof lockSchema>;

/** By resource: the last incident to propose an action on it. The lock holds for as long as that incident is open. */
export const locks = byResource('locks', lockSchema);

/** By resource: the latest actions that ran on it, oldest first. */
export const actionRuns = byResource(
  'runs',
  z.object({ incident: z.string(), definition: z.string(), at: z.string() }),
);

/** By resource, oldest first: its versions that a rollback must not bring back. They do not expire. */
export const badVersions = byResource('versions', z.object({ version: z.string(), why: z.string() }));

/** `incident` is the one that it was taken through. */
const storedHoldSchema = holdSchema.extend({ incident: z.string().optional(), releasedAt: z.string().optional() });
export type StoredHold = z.infer<typeof storedHoldSchema>;

/** By resource: the people who have taken it over. One who has released it stays until their time would have run out. */
export const holds = byResource('holds', storedHoldSchema);

/** By probed resource and turn: who is looking at it now. */
export const probeTurns = partition('turns', z.object({ taker: z.string(), at: z.string() }));

/** By incident, while it is open: the key of its proposal's `fingerprint`. */
export const fingerprintKeys = partition('keys', z.string());

const pageSchema = z.object({
  incident: z.string(),
  at: z.string(),
  /** Hashes of its alarms' names. */
  alarms: z.array(z.string()).optional(),
  leader: z.string().optional(),
  hasReceipts: z.boolean().optional(),
});
export type Page = z.infer<typeof pageSchema>;

/**
 * By a hash of the topic: recent incidents about it. This only says where to look. Whether people were told is in the
 * receipts on those incidents' blackboards.
 */
export const pages = partition('pages', z.array(pageSchema));

/** By incident: the head of its log when it closed. */
export const seals = partition('seals', z.object({ seq: z.number(), hash: z.string() }));
