import type { UpdateEventSourceMappingRequest } from '@aws-sdk/client-lambda';
import type { Progress, RunContext } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import type { Right } from '../../shared/aws/needs.ts';
import { list } from '../../shared/rules/wording.ts';
import { LIST_MAPPINGS, type OwnFunction, onMappingsOf } from './function.ts';
import type { Mapping } from './mappings.ts';
import { namedQueue, onQueues, type QueueConfig } from './target.ts';

const IN_TRANSITION = ['Creating', 'Enabling', 'Disabling', 'Updating'];

export const MAPPING_TIMEOUT_MS = 10 * 60_000;

export const describeMaximum = (maximum: number | undefined) =>
  maximum ? `at most ${maximum} invocations at once` : 'no maximum concurrency';

export function mappingNeeds(queue: QueueConfig, own: OwnFunction, ...more: Right[]) {
  const read = [
    onQueues([namedQueue(queue.queue)], 'sqs:GetQueueUrl', 'sqs:GetQueueAttributes'),
    LIST_MAPPINGS,
    ...more,
  ];
  const change = onMappingsOf(own, 'lambda:GetEventSourceMapping', 'lambda:UpdateEventSourceMapping');
  return { plan: { rights: read }, run: { rights: [...read, ...change] } };
}

/** The mapping from a queue to the function that the action names, or else the service's own. No other is touched. */
export async function ownMapping(config: QueueConfig, own: OwnFunction, signal: AbortSignal) {
  const queue = await (await import('./client.ts')).describeQueue(namedQueue(config.queue), signal);
  const all = await (await import('./mappings.ts')).mappingsOf(queue.arn, signal);
  const labelsOf = (some: Mapping[]) => list(some.map(({ invokes }) => invokes.label));
  const ofFunction = all.filter(({ invokes }) => invokes.name === own.name);
  const others =
    all.length > 0
      ? ` It is mapped to ${labelsOf(all)}. To change that mapping, name its function in the action's "function".`
      : '';
  demand(ofFunction.length > 0, `${queue.name} has no event source mapping to ${own.name}.${others}`);
  const mapping =
    ofFunction.length === 1 ? ofFunction[0] : ofFunction.find(({ invokes }) => invokes.label === own.label);
  demand(mapping, `${queue.name} is mapped to ${labelsOf(ofFunction)}. Say which with the alias under runsOn.`);
  const target = queue.arn.replace(':sqs:', ':lambda:').replace(/[^:]+$/, `event-source-mapping:${mapping.id}`);
  const label = `the mapping from ${queue.name} to ${mapping.invokes.label}`;
  return { queue, mapping, target, label, others: all.filter((other) => other !== mapping) };
}

export async function changeMapping(
  change: UpdateEventSourceMappingRequest,
  own: OwnFunction,
  signal: AbortSignal,
): Promise<Progress> {
  await (await import('./mappings.ts')).updateMapping(change, own.region, signal);
  return { result: 'running', handle: 'accepted' };
}

export async function followMapping(
  id: string,
  own: OwnFunction,
  context: RunContext & { readonly handle?: string },
  isDone: (mapping: Mapping) => boolean,
): Promise<Progress> {
  const mapping = await (await import('./mappings.ts')).describeMapping(id, own.region, context.signal);
  const { state, maximumConcurrency: cap } = mapping;
  const stands = `The mapping is ${state}${cap ? `, with a maximum concurrency of ${cap}` : ''}`;
  if (isDone(mapping)) return { result: 'succeeded', detail: `${stands}.` };
  if (IN_TRANSITION.includes(state) || isEarly(context)) return { result: 'running', handle: context.handle };
  const why = context.handle ? 'something changed it back' : 'the call did not land';
  return { result: 'failed', detail: `${stands}: ${why}.` };
}
