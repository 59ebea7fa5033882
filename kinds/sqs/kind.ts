import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import type { ServiceFields } from '../../shared/config/service.ts';
import { count, duration, text } from '../../shared/config/values.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import type { Describe, MetricRows, Parameter } from '../../shared/resources/description.ts';
import { functionOf } from './function.ts';
import { deadLetterQueueOf, namedQueue, sharersOf } from './target.ts';

const dependency = text.describe("The queue's name under `dependencies`.");
const reader = text.optional().describe("The function that reads the queue. Default: the service's own.");
const keyArn = text.refine(
  (key) => !/(^|:)alias\/|^(mrk-)?[\da-f-]{32,36}$/.test(key),
  "must be a key's ARN: IAM cannot grant by an alias or an id",
);

export const config = {
  dependency: z.strictObject({
    type: z.literal('sqs'),
    queue: text.describe("The queue's name, URL or ARN."),
    deadLetterQueue: text.optional().describe('Where failed messages go. Default: from the redrive policy.'),
    maxAge: duration.prefault('5m').describe('How long a message may wait.'),
    consumes: z.boolean().optional().describe('`false` if the service only sends to the queue. Default: worked out.'),
  }),
  actions: [
    z.strictObject({
      type: z.literal('sqs-redrive'),
      dependency,
      perSecond: count
        .min(1)
        .max(500)
        .optional()
        .describe("The most letters to move in a second, up to 500. Default: SQS's choice."),
      keys: z
        .array(keyArn)
        .optional()
        .describe('The ARNs of your own KMS keys on either queue. Needed only when deployed.'),
    }),
    z.strictObject({ type: z.literal('sqs-enable-consumer'), dependency, function: reader }),
    z.strictObject({
      type: z.literal('sqs-raise-concurrency'),
      dependency,
      function: reader,
      max: count.min(2).max(1000).describe('The highest maximum concurrency to set, from 2 to 1,000.'),
    }),
  ],
} satisfies KindConfig;

const METRICS: MetricRows = [
  ['ApproximateNumberOfMessagesVisible', 'Maximum', 'other'],
  ['ApproximateAgeOfOldestMessage', 'Maximum', 'other'],
];

const SWITCHED: Record<string, string> = { true: 'enabled', false: 'disabled' };

function misfitOfQueue(action: { type: string; dependency: string }, service: ServiceFields): string | undefined {
  const found = dependencyNamed(service, action.dependency);
  if (found?.type !== 'sqs') return `must name a dependency of type sqs, for ${action.type}`;
  return found.consumes === false
    ? `names a queue with consumes: false. Give ${action.type} to the service that reads it`
    : undefined;
}

const misfitOfMapping = (action: { type: string; dependency: string; function?: string }, service: ServiceFields) =>
  misfitOfQueue(action, service) ??
  (action.function || functionOf(service)
    ? undefined
    : `is for ${action.type}, so the service needs a Lambda function under runsOn, or the action a function`);

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'sqs') return undefined;
    const { name, region, account } = namedQueue(dependency.queue);
    // An update names the mapping only by its id, so the queue is known from the answer.
    const isMapped = (parameter: Parameter) =>
      (parameter('eventSourceArn') || parameter('response.eventSourceArn')).endsWith(`:${name}`);
    return {
      role: 'queue',
      names: [{ name: `sqs:${name}`, region, account }],
      onAws: true,
      region,
      metrics: [{ namespace: 'AWS/SQS', dimensions: { QueueName: name }, rows: METRICS }],
      trail: [
        { name, region, source: 'sqs', isIn: (parameter) => parameter('queueUrl').endsWith(`/${name}`) },
        {
          name,
          region,
          source: 'lambda',
          isIn: isMapped,
          read: (_call, parameter) => ({ detail: SWITCHED[parameter('enabled')] }),
        },
      ],
    };
  },
  actions: {
    'sqs-redrive': {
      changes: 'dependency',
      // It empties the dead-letter queue into every queue that shares it.
      reaches({ dependency }, service) {
        const own = dependencyNamed(service, dependency);
        if (own?.type !== 'sqs') return [];
        return sharersOf(service, own)
          .flatMap(([, one]) => [namedQueue(one.queue), deadLetterQueueOf(one) ?? []].flat())
          .map(({ name, region, account }) => ({ name: `sqs:${name}`, region, account }));
      },
      misfit: misfitOfQueue,
    },
    'sqs-enable-consumer': { changes: 'dependency', misfit: misfitOfMapping },
    'sqs-raise-concurrency': { changes: 'dependency', addsWorkers: true, misfit: misfitOfMapping },
  },
};
