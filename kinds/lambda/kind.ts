import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { count, text } from '../../shared/config/values.ts';
import type { Describe, MetricRows } from '../../shared/resources/description.ts';
import { type LambdaTarget, lambdaTarget, lambdaTargetOf } from './target.ts';

export const config = {
  runsOn: {
    lambda: z
      .strictObject({
        function: text.describe("The function's name or ARN."),
        alias: text.optional().describe('The alias that takes its calls. `lambda-rollback` needs one.'),
        logGroup: text
          .optional()
          .describe('The log group that a deployed Pizarra may read. Default: `/aws/lambda/NAME`.'),
      })
      .optional(),
  },
  actions: [
    z.strictObject({ type: z.literal('lambda-rollback') }),
    z.strictObject({
      type: z.literal('lambda-raise-concurrency'),
      max: count.min(1).describe('The most concurrency to reserve.'),
    }),
    z.strictObject({
      type: z.literal('lambda-invoke'),
      function: text.describe('The name or ARN of the function to call.'),
      payload: z.json().optional().describe('The JSON to call it with. Default: `{incident, service}`.'),
      description: text.optional().describe('What the function does, in words for the approver.'),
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

/** Says "setting", not "changing": CloudFormation's calls also send the settings that stay the same. */
function settingsIn(given: readonly string[]): string | undefined {
  const settings = given.filter((name) => name !== 'functionName' && name !== 'revisionId');
  return settings.length > 0 ? `setting ${settings.join(', ')}` : undefined;
}

/** A bare name may be in any account or Region. */
function isSameFunction(one: LambdaTarget, other?: LambdaTarget): boolean {
  const mayMatch = (key: 'region' | 'account') => !one[key] || !other?.[key] || one[key] === other[key];
  return one.name === other?.name && mayMatch('region') && mayMatch('account');
}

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
          read: (call, parameter, given = []) => ({
            deployment: alias ? call === 'UpdateAlias' && parameter('name') === alias : call === 'UpdateFunctionCode',
            // In a canary, the new version is the one with a share of the calls.
            version: /"(\d+)":(?!0[,}])/.exec(parameter('routingConfig'))?.[1] ?? parameter('functionVersion'),
            detail: call === 'UpdateFunctionConfiguration' ? settingsIn(given) : undefined,
          }),
        },
      ],
    };
  },
  trafficBeside: (metric) =>
    metric.namespace === 'AWS/Lambda' ? { ...metric, name: 'Invocations', statistic: 'Sum' } : undefined,
  actions: {
    'lambda-rollback': {
      changes: 'service',
      misfit: (_action, { runsOn }) =>
        runsOn?.lambda?.alias ? undefined : 'is lambda-rollback, so the service needs runsOn.lambda with an alias',
    },
    'lambda-raise-concurrency': {
      changes: 'service',
      addsWorkers: true,
      // The reservation is the whole function's, whichever of its aliases a service runs on.
      reaches: (_action, service, all) =>
        all
          .flatMap((other) => lambdaTargetOf(other) ?? [])
          .filter((other) => isSameFunction(other, lambdaTargetOf(service)))
          .map(({ label, region, account }) => ({ name: `lambda:${label}`, region, account })),
      misfit: (_action, { runsOn }) =>
        runsOn?.lambda ? undefined : 'is lambda-raise-concurrency, so the service needs runsOn.lambda',
    },
    'lambda-invoke': { changes: 'blamed' },
  },
};
