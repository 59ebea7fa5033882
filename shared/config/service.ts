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

export const modeSchema = z
  .enum(['act', 'observe'])
  .describe('In observe mode, Pizarra only says what it would propose.');

const runbookEntrySchema = z
  .strictObject({
    cause: z.enum(CAUSES),
    subject: text.optional().describe('Limits the entry to one dependency or service.'),
    action: name.optional().describe("The name of one of the service's actions."),
    notes: text.optional().describe('Shown to the person on call, with or without an action.'),
    allowSuspected: z.boolean().default(false).describe('Proposes the action for a cause that is only suspected.'),
    allowMigrations: z.boolean().default(false).describe('Lets the action end a connection that is running DDL.'),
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
    .describe('How long a proposal waits for a decision.'),
  count: count.min(1).max(10).optional().describe('How many different people must approve. By default, one.'),
  group: groupName.optional().describe('The group whose members approve, in place of the general approvers.'),
});

const verifySchema = z.strictObject({
  passes: count.min(1).max(30).default(3).describe('How many rounds of checks in a row must pass.'),
  every: duration
    .refine((ms) => ms <= HOUR_MS, 'must be at most 1h')
    .prefault('10s')
    .describe('The pause between rounds.'),
  within: duration
    .refine((ms) => ms <= DAY_MS, 'must be at most 24h')
    .prefault('5m')
    .describe('How long the checks may go on failing before a person is called.'),
});

export const serviceSchema = z.strictObject({
  alarms: z
    .array(alarmPatternSchema)
    .optional()
    .describe('Names, globs, or { name, labels }. By default, the alarms named as the service is.'),
  ignoreAlarms: z.array(alarmPatternSchema).optional().describe('Alarms that it never takes, in the same forms.'),
  readAlarms: z
    .boolean()
    .optional()
    .describe("Whether to read those alarms' state from CloudWatch. By default, if the service names an AWS resource."),
  endpoints: z.array(endpointSchema).default([]),
  logs: z.array(logSourceSchema).default([]),
  changes: z.array(changeSourceSchema).default([]),
  runsOn: runsOnSchema.optional(),
  ...kindKeys,
  metrics: z
    .array(metricSchema)
    .default([])
    .describe('Prometheus queries, and CloudWatch metrics besides the standard ones.'),
  dependencies: z.record(name, dependencySchema).default({}),
  calls: z.array(name).default([]).describe('The other configured services that this one calls.'),
  actions: z.record(name, actionSchema).default({}).describe('What may be done to it, once a person approves.'),
  runbook: z.array(runbookEntrySchema).default([]).describe('Which action to propose for which cause.'),
  mode: modeSchema.optional(),
  approval: approvalSchema.prefault({}),
  verify: verifySchema.prefault({}),
  notify: z.array(channelSchema).default([]).describe('Channels for this service, besides the top-level ones.'),
});

export type RunbookEntry = z.infer<typeof runbookEntrySchema>;
export type ServiceFields = z.infer<typeof serviceSchema>;
export type Service = ServiceFields & { readonly name: string };
