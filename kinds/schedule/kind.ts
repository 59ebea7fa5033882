import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { text } from '../../shared/config/values.ts';
import type { Describe, Parameter } from '../../shared/resources/description.ts';
import { lambdaTargetOf } from '../lambda/target.ts';
import { scheduleTargetOf } from './target.ts';

const reference = text.refine(
  (value) => !/^(?:cron|rate|at)\(/.test(value),
  'must be a name or an ARN, not an expression. Pizarra reads the expression from AWS',
);

export const config = {
  service: {
    schedule: z
      .union(
        [
          z.strictObject({ rule: reference.describe('The name or ARN of an EventBridge rule.') }),
          z.strictObject({
            name: reference.describe('In place of `rule`: the name or ARN of an EventBridge Scheduler schedule.'),
            group: text.optional().describe("That schedule's group. Default: `default`."),
          }),
        ],
        'must be either { rule: NAME } for an EventBridge rule, or { name: NAME }, which may have a group, for EventBridge Scheduler',
      )
      .describe('The EventBridge rule or schedule that starts the job.')
      .optional(),
  },
  actions: [z.strictObject({ type: z.literal('schedule-enable') })],
} satisfies KindConfig;

export const describe: Describe = {
  service(service) {
    const target = scheduleTargetOf(service, lambdaTargetOf(service)?.region);
    if (!target) return undefined;
    const { form, name, group, resource, region, account } = target;
    const isIn = (parameter: Parameter) =>
      form === 'rule'
        ? (parameter('name') || parameter('rule')) === name
        : parameter('name') === name && (parameter('groupName') || 'default') === group;
    return {
      role: 'other',
      names: [{ name: `schedule:${resource}`, region, account }],
      onAws: true,
      region,
      trail: [{ name, region, source: form === 'rule' ? 'events' : 'scheduler', isIn }],
    };
  },
  actions: {
    'schedule-enable': {
      changes: 'service',
      misfit: (_action, { schedule }) =>
        schedule && 'rule' in schedule
          ? undefined
          : 'is schedule-enable, so the service needs schedule.rule. A schedule of EventBridge Scheduler can be enabled only by replacing all of it: do that in a function of your own, with lambda-invoke',
    },
  },
};
