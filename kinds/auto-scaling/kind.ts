import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { count, text } from '../../shared/config/values.ts';
import type { ActionTraits, Describe, MetricRows, Parameter } from '../../shared/resources/description.ts';
import { groupOf } from './target.ts';

export const config = {
  runsOn: { autoScalingGroup: text.optional().describe('The name or ARN of an EC2 Auto Scaling group.') },
  actions: [
    z.strictObject({ type: z.literal('asg-replace-instance') }),
    z.strictObject({
      type: z.literal('asg-add-capacity'),
      by: count.min(1).default(1).describe('How many instances to add.'),
      max: count.min(1).optional().describe("The most instances to ask for. Default: the group's maximum."),
    }),
    z.strictObject({
      type: z.literal('asg-rollback-refresh'),
      launchTemplate: text
        .regex(/^lt-\w+$/, 'must be the id of a launch template, such as lt-0abc1234')
        .optional()
        .describe("The id of the group's launch template. Only a deployed undo needs it."),
      roles: z.array(text).optional().describe("The ARNs of the instances' roles. Only a deployed undo needs them."),
    }),
  ],
} satisfies KindConfig;

/** EC2 publishes this for every group. Auto Scaling's own metrics are off unless the group asks for them. */
const METRICS: MetricRows = [['CPUUtilization', 'Average', 'cpu']];

const ON_THE_GROUP: ActionTraits = {
  changes: 'service',
  misfit: ({ type }, { runsOn }) =>
    runsOn?.autoScalingGroup ? undefined : `is ${type}, so the service needs runsOn.autoScalingGroup`,
};

const SIZES = { desiredCapacity: 'desired capacity', minSize: 'minimum', maxSize: 'maximum' };

const sizesIn = (parameter: Parameter) =>
  Object.entries(SIZES)
    .flatMap(([key, word]) => (parameter(key) ? `${word} ${parameter(key)}` : []))
    .join(', ');

export const describe: Describe = {
  service(fields) {
    const group = groupOf(fields);
    if (!group) return undefined;
    const { name, region, account } = group;
    return {
      role: 'compute',
      names: [{ name: `auto-scaling:${name}`, region, account }],
      onAws: true,
      region,
      metrics: [{ namespace: 'AWS/EC2', dimensions: { AutoScalingGroupName: name }, rows: METRICS }],
      trail: [
        {
          name,
          region,
          source: 'autoscaling',
          isIn: (parameter) => parameter('autoScalingGroupName') === name,
          // No call is marked as a deployment. Those come from the group's history, which also says when each began to serve.
          read: (_call, parameter) => ({ detail: sizesIn(parameter) }),
        },
      ],
    };
  },
  actions: {
    'asg-replace-instance': ON_THE_GROUP,
    'asg-add-capacity': { ...ON_THE_GROUP, addsWorkers: true },
    'asg-rollback-refresh': ON_THE_GROUP,
  },
};
