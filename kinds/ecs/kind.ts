import * as z from 'zod';
import { named } from '../../shared/aws/names.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { count, text } from '../../shared/config/values.ts';
import type { ActionTraits, Describe, MetricRows } from '../../shared/resources/description.ts';
import { ecsTargetOf, revisionIn } from './target.ts';

export const config = {
  runsOn: {
    ecs: z
      .strictObject({
        cluster: text.describe("The cluster's name or ARN."),
        service: text.describe("The ECS service's name or ARN."),
      })
      .optional(),
  },
  actions: [
    z.strictObject({ type: z.literal('ecs-redeploy') }),
    z.strictObject({
      type: z.literal('ecs-rollback'),
      family: text.optional().describe("The task definition's family. Required when deployed."),
      roles: z
        .array(text)
        .optional()
        .describe('The ARNs of the task role and the execution role. Required when deployed.'),
    }),
    z.strictObject({
      type: z.literal('ecs-scale'),
      by: count.min(1).default(1).describe('How many tasks to add.'),
      max: count.min(1).describe('The most tasks to ask for.'),
    }),
  ],
} satisfies KindConfig;

const METRICS: MetricRows = [
  ['CPUUtilization', 'Average', 'cpu'],
  ['MemoryUtilization', 'Maximum', 'memory'],
];

const ON_THE_SERVICE: ActionTraits = {
  changes: 'service',
  misfit: ({ type }, { runsOn }) => (runsOn?.ecs ? undefined : `is ${type}, so the service needs runsOn.ecs`),
};

export const describe: Describe = {
  service(fields) {
    const target = ecsTargetOf(fields);
    if (!target) return undefined;
    const { cluster, service, path, region, account } = target;
    const dimensions = { ClusterName: cluster.name, ServiceName: service.name };
    return {
      role: 'compute',
      names: [{ name: `ecs:${path}`, region, account }],
      onAws: true,
      region,
      metrics: [{ namespace: 'AWS/ECS', dimensions, rows: METRICS }],
      trail: [
        {
          name: path,
          region,
          source: 'ecs',
          isIn: (parameter) =>
            named(parameter('service') || parameter('serviceName')).name === service.name &&
            named(parameter('cluster') || 'default').name === cluster.name,
          // No call is marked as a deployment, since an update may repeat the running task definition. ECS's history lists them.
          read: (_call, parameter) => ({
            version: parameter('taskDefinition') && revisionIn(parameter('taskDefinition')),
            detail: parameter('desiredCount') && `${parameter('desiredCount')} tasks`,
          }),
        },
      ],
    };
  },
  actions: {
    'ecs-redeploy': ON_THE_SERVICE,
    'ecs-rollback': ON_THE_SERVICE,
    'ecs-scale': { ...ON_THE_SERVICE, addsWorkers: true },
  },
};
