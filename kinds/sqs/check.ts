import { consoleLink } from '../../functions/aws/links.ts';
import { queryFor } from '../../functions/aws/metric-queries.ts';
import { Omissions } from '../../functions/probes/omissions.ts';
import type { Probe, ProbeContext, ProbesOf } from '../../functions/probes/probe.ts';
import { arnIn, type Named, named } from '../../shared/aws/names.ts';
import type { Service } from '../../shared/config/service.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import type { DataOf } from '../../shared/evidence/evidence.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { plural, span } from '../../shared/text.ts';
import { ecsTargetOf, onEcsService } from '../ecs/target.ts';
import { namedQueue } from './target.ts';

type Queue = DataOf<'queue'>;

/** SQS publishes its metrics some minutes late, so a shorter window can be empty. */
const MIN_WINDOW_MS = 10 * 60_000;

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'sqs').map(([name, dependency]) => queueProbe(service, name, dependency));

function queueProbe(service: Service, name: string, dependency: DependencyOf<'sqs'>): Probe {
  const queue = namedQueue(dependency.queue);
  const deadLetterQueue = dependency.deadLetterQueue ? namedQueue(dependency.deadLetterQueue) : undefined;
  const ecs = ecsTargetOf(service);
  const queues = [queue, deadLetterQueue].flatMap((item) => (item ? [arnIn(item, 'sqs', item.name)] : []));
  return {
    key: `dependency:${name}`,
    subject: name,
    needs: {
      rights: [
        { actions: ['sqs:GetQueueUrl', 'sqs:GetQueueAttributes'], resources: queues },
        { actions: ['cloudwatch:GetMetricData'], resources: ['*'] },
        ecs
          ? onEcsService(ecs, 'ecs:DescribeServices')
          : { actions: ['lambda:ListEventSourceMappings'], resources: ['*'] },
      ],
    },
    async look(context) {
      const sqs = await import('./client.ts');
      const { signal } = context;
      const { url, arn, depth, inFlight, deadLetterArn } = await sqs.describeQueue(queue, signal);
      const omissions = new Omissions();
      // A dead-letter queue that the configuration does not name can still be counted, later, by its metric.
      const unnamed = !deadLetterQueue && deadLetterArn ? named(deadLetterArn) : undefined;
      const [flow, dead, consumer = 'unknown'] = await Promise.all([
        omissions.optional('Its metrics', readFlow(queue, unnamed, context)),
        deadLetterQueue && omissions.optional('Its dead letters', sqs.describeQueue(deadLetterQueue, signal)),
        omissions.optional('Its consumer', readConsumer(service, arn, signal)),
      ]);
      const data: Queue = {
        kind: 'queue',
        depth,
        inFlight,
        consumer,
        ...flow,
        ...(dead && { deadLetters: dead.depth }),
      };
      // The metric lags behind a queue that has just been emptied.
      if (depth + inFlight === 0) data.oldestAgeSeconds = 0;
      return {
        status: 'found',
        summary: summarise(queue.name, data),
        ok: keepsUp(data, dependency.maxAge),
        partial: omissions.partial,
        query: `sqs get-queue-attributes --queue-url ${url} --attribute-names All`,
        link: await consoleLink(queue.region, `sqs/v3/home#/queues/${encodeURIComponent(url)}`),
        data,
      };
    },
  };
}

function keepsUp({ depth, consumer, oldestAgeSeconds }: Queue, maxAgeMs: number): boolean | undefined {
  if (consumer === 'off' && depth > 0) return false;
  return oldestAgeSeconds === undefined ? undefined : oldestAgeSeconds * 1000 <= maxAgeMs;
}

async function readConsumer(service: Service, queueArn: string, signal: AbortSignal): Promise<Queue['consumer']> {
  const ecs = ecsTargetOf(service);
  if (ecs) {
    const { runningCount } = await (await import('../ecs/client.ts')).describeService(ecs, signal);
    return runningCount ? 'on' : 'off';
  }
  const mappings = await (await import('../lambda/client.ts')).mappingsOf(queueArn, signal);
  // With no mapping, something that Pizarra cannot see may be polling it.
  if (mappings.length === 0) return 'unknown';
  return mappings.some(({ State }) => State === 'Enabled' || State === 'Updating') ? 'on' : 'off';
}

async function readFlow(queue: Named, deadLetters: Named | undefined, { since, now, signal, purpose }: ProbeContext) {
  const { readMetrics } = await import('../../functions/aws/cloudwatch.ts');
  const query = (id: string, name: string, statistic: string, QueueName = queue.name) =>
    queryFor({ namespace: 'AWS/SQS', name, statistic, dimensions: { QueueName } }, id, 60);
  const queries = [query('age', 'ApproximateAgeOfOldestMessage', 'Maximum')];
  const verifying = purpose === 'verify';
  if (!verifying) {
    queries.push(
      query('sent', 'NumberOfMessagesSent', 'Sum'),
      query('received', 'NumberOfMessagesReceived', 'Sum'),
      query('deleted', 'NumberOfMessagesDeleted', 'Sum'),
    );
    if (deadLetters) queries.push(query('dead', 'ApproximateNumberOfMessagesVisible', 'Maximum', deadLetters.name));
  }
  // Verification takes only minutes that began after the action.
  const from = verifying
    ? Math.ceil(since.getTime() / 60_000) * 60_000
    : Math.min(since.getTime(), now.getTime() - MIN_WINDOW_MS);
  if (from + 1000 > now.getTime()) return {};
  const read = await readMetrics(queries, { start: new Date(from), end: now, region: queue.region }, signal);
  const incomplete = queries.map(({ Id = '' }) => read(Id).incomplete).find(Boolean);
  if (incomplete) throw new Error(`CloudWatch answered ${incomplete}`);

  const newest = (id: string) => read(id).points.at(-1)?.[1];
  const total = (id: string) => {
    const { points } = read(id);
    return points.length > 0 ? points.reduce((sum, [, value]) => sum + value, 0) : undefined;
  };
  return {
    oldestAgeSeconds: newest('age'),
    sent: total('sent'),
    received: total('received'),
    deleted: total('deleted'),
    deadLetters: newest('dead'),
  };
}

function summarise(name: string, { depth, oldestAgeSeconds, sent, deleted, deadLetters, consumer }: Queue): string {
  return [
    `${plural(depth, 'message')} waiting in ${name}`,
    oldestAgeSeconds && `the oldest for ${span(oldestAgeSeconds * 1000)}`,
    sent !== undefined && deleted !== undefined && `${sent} sent against ${deleted} deleted`,
    deadLetters && plural(deadLetters, 'dead letter'),
    consumer !== 'unknown' && `its consumer is ${consumer}`,
  ]
    .filter(Boolean)
    .join('; ');
}
