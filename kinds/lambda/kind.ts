import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { text } from '../../shared/config/values.ts';
import type { Describe, MetricRows } from '../../shared/resources/description.ts';
import { lambdaTarget, lambdaTargetOf } from './target.ts';

export const config = {
  runsOn: { lambda: z.strictObject({ function: text, alias: text.optional() }).optional() },
  actions: [
    z.strictObject({ type: z.literal('lambda-rollback') }),
    z.strictObject({
      type: z.literal('lambda-invoke'),
      function: text,
      payload: z.json().optional(),
      /** What the function does, in words for the approver. */
      description: text.optional(),
    }),
  ],
} satisfies KindConfig;

const METRICS: MetricRows = [
  ['Invocations', 'Sum', 'requests'],
  ['Errors', 'Sum', 'errors'],
  ['Throttles', 'Sum', 'throttles'],
  ['Duration', 'Average', 'latency'],
  ['Duration', 'Maximum', 'latency'],
  ['ConcurrentExecutions', 'Maximum', 'other'],
];

export const describe: Describe = {
  service(service) {
    const target = lambdaTargetOf(service);
    if (!target) return undefined;
    const { name, label, qualifier: alias, region, account } = target;
    const dimensions = { FunctionName: name, ...(alias && { Resource: label }) };
    return {
      role: 'compute',
      names: [{ name: `lambda:${label}`, region, account }],
      onAws: true,
      region,
      metrics: [{ namespace: 'AWS/Lambda', dimensions, rows: METRICS }],
      trail: [
        {
          name,
          region,
          source: 'lambda',
          isIn: (parameter) => lambdaTarget(parameter('functionName')).name === name,
          read: (call, parameter) => ({
            deployment: alias ? call === 'UpdateAlias' && parameter('name') === alias : call === 'UpdateFunctionCode',
            version: parameter('functionVersion'),
          }),
        },
      ],
    };
  },
  actions: {
    'lambda-rollback': {
      changes: 'service',
      misfit: (_action, { runsOn }) =>
        runsOn?.lambda?.alias ? undefined : 'is lambda-rollback, so the service needs runsOn.lambda with an alias',
    },
    'lambda-invoke': { changes: 'blamed' },
  },
};
