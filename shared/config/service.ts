import * as z from 'zod';
import { CAUSES } from '../incident/causes.ts';
import { actionSchema } from './actions.ts';
import { alarmPatternSchema } from './alarms.ts';
import { channelSchema } from './channels.ts';
import { crossCheck } from './cross-check.ts';
import { endpointSchema } from './endpoint.ts';
import { logSourceSchema } from './log-source.ts';
import { metricSchema } from './metric.ts';
import { groupName } from './people.ts';
import { changeSourceSchema, dependencySchema, kindKeys, runsOnSchema } from './sources.ts';
import { count, duration, name, text } from './values.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

export const modeSchema = z.enum(['act', 'observe']);

const runbookEntrySchema = z
  .strictObject({
    cause: z.enum(CAUSES).describe('The cause that this entry is for.'),
    subject: text.optional().describe('Limits the entry to one dependency or service.'),
    action: name.optional().describe("The name of one of the service's actions."),
    notes: text.optional().describe('Text for the person on call. An entry needs an action, notes or both.'),
    allowSuspected: z.boolean().default(false).describe('Proposes the action even if the cause is only suspected.'),
    allowMigrations: z
      .boolean()
      .default(false)
      .describe('Lets the action end a database session that is changing the schema.'),
  })
  .check(
    crossCheck(['action', 'notes'], ({ action, notes }, complain) => {
      if (!action && !notes) complain([], 'needs an action, notes or both');
    }),
  );

const approvalSchema = z.strictObject({
  expiresAfter: duration
    .refine((ms) => ms <= DAY_MS, 'must be at most 24h, as a plan rests on evidence of the moment')
    .prefault('30m')
    .describe('How long a proposal waits for a decision, up to `24h`.'),
  count: count.min(1).max(10).optional().describe('How many different people must approve, up to 10. Default: `1`.'),
  group: groupName.optional().describe('The group whose members approve. Default: the general approvers.'),
});

const verifySchema = z.strictObject({
  passes: count
    .min(1)
    .max(30)
    .default(3)
    .describe('How many rounds of checks in a row must pass after a fix, up to 30.'),
  every: duration
    .refine((ms) => ms <= HOUR_MS, 'must be at most 1h')
    .prefault('10s')
    .describe('The pause between rounds, up to `1h`.'),
  within: duration
    .refine((ms) => ms <= DAY_MS, 'must be at most 24h')
    .prefault('5m')
    .describe('How long the checks may go on failing before a person is called, up to `24h`.'),
});

export const serviceSchema = z.strictObject({
  alarms: z
    .array(alarmPatternSchema)
    .optional()
    .describe("Its alarms, as names, globs or `{ name, labels }`. Default: the service's name."),
  ignoreAlarms: z.array(alarmPatternSchema).optional().describe('Alarms that it never takes, written like `alarms`.'),
  readAlarms: z
    .boolean()
    .optional()
    .describe(
      "Reads its alarms' state and metrics from CloudWatch. Default: on if it is deployed or names an AWS resource.",
    ),
  endpoints: z.array(endpointSchema).default([]).describe('Its own URLs, each checked with a GET.'),
  logs: z.array(logSourceSchema).default([]).describe('Its log files and CloudWatch log groups.'),
  changes: z.array(changeSourceSchema).default([]).describe('Files in which your deploy script records each release.'),
  runsOn: runsOnSchema
    .optional()
    .describe('What it runs on: a local process, given by its `pidFile`, or an AWS resource.'),
  ...kindKeys,
  metrics: z
    .array(metricSchema)
    .default([])
    .describe('Prometheus queries, and CloudWatch metrics besides the standard ones.'),
  dependencies: z
    .record(name, dependencySchema)
    .default({})
    .describe('What it relies on, by name. Each has a `type`, and the keys of that kind.'),
  calls: z.array(name).default([]).describe('The other services in this file that it calls.'),
  actions: z
    .record(name, actionSchema)
    .default({})
    .describe('The fixes that Pizarra may run once approved, by name. Each has a `type`.'),
  runbook: z.array(runbookEntrySchema).default([]).describe('Which action to propose for which cause.'),
  mode: modeSchema.optional().describe('`act` or `observe`, for this service alone. Default: the top-level `mode`.'),
  approval: approvalSchema.prefault({}),
  verify: verifySchema.prefault({}),
  notify: z.array(channelSchema).default([]).describe('Channels for this service, besides the top-level ones.'),
});

export type RunbookEntry = z.infer<typeof runbookEntrySchema>;
export type ServiceFields = z.infer<typeof serviceSchema>;
export type Service = ServiceFields & { readonly name: string };
