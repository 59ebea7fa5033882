import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { duration, text } from '../../shared/config/values.ts';
import type { Describe, MetricRows } from '../../shared/resources/description.ts';
import { namedQueue } from './target.ts';

export const config = {
  dependency: z.strictObject({
    type: z.literal('sqs'),
    queue: text.describe('Its name, URL or ARN.'),
    deadLetterQueue: text.optional(),
    maxAge: duration.prefault('5m').describe('The check fails once the oldest message has waited this long.'),
  }),
} satisfies KindConfig;

const METRICS: MetricRows = [
  ['ApproximateNumberOfMessagesVisible', 'Maximum', 'other'],
  ['ApproximateAgeOfOldestMessage', 'Maximum', 'other'],
];

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'sqs') return undefined;
    const { name, region, account } = namedQueue(dependency.queue);
    return {
      role: 'queue',
      names: [{ name: `sqs:${name}`, region, account }],
      onAws: true,
      region,
      metrics: [{ namespace: 'AWS/SQS', dimensions: { QueueName: name }, rows: METRICS }],
      trail: [{ name, region, source: 'sqs', isIn: (parameter) => parameter('queueUrl').endsWith(`/${name}`) }],
    };
  },
};
