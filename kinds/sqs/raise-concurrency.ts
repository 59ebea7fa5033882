import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand } from '../../functions/actions/aws-action.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import { plural } from '../../shared/text.ts';
import { type OwnFunction, onFunction } from './function.ts';
import type { Mapping } from './mappings.ts';
import {
  changeMapping,
  describeMaximum,
  followMapping,
  MAPPING_TIMEOUT_MS,
  mappingNeeds,
  ownMapping,
} from './own-mapping.ts';
import type { QueueConfig } from './target.ts';
import { undoRaise } from './undo-mapping.ts';

export function raiseConcurrencyAction(config: QueueConfig, own: OwnFunction, max: number): Action {
  const needs = mappingNeeds(config, own, onFunction(own, 'lambda:GetFunctionConcurrency'));
  return awsAction({
    needs,
    timeoutMs: MAPPING_TIMEOUT_MS,
    parameters: z.object({ mapping: z.string(), from: z.number(), to: z.number() }),

    async decide(signal) {
      const { queue, mapping, target, label } = await ownMapping(config, own, signal);
      const from = mapping.maximumConcurrency;
      demand(mapping.state === 'Enabled', `More concurrency would not help: ${label} is ${mapping.state}.`);
      demand(from, `There is nothing to raise: ${label} has no maximum concurrency.`);
      demand(from < max, `The maximum concurrency of ${label} is ${from} already, and the limit is ${max}.`);
      const room = await roomFor(mapping, own, signal);
      demand(!room || room.free > from, `${room?.told} Raise that first: a higher maximum would only be throttled.`);
      const to = Math.min(max, room?.free ?? max);
      return {
        summary: `Raise the maximum concurrency of ${label} from ${from} to ${to}`,
        target,
        parameters: { mapping: mapping.id, from, to },
        before: describeMaximum(from),
        after: describeMaximum(to),
        details: [
          `${plural(queue.depth, 'message')} waiting, and ${queue.inFlight} in flight.`,
          room?.told ?? `${own.name} has no reserved concurrency, so it draws on what the account's functions share.`,
        ],
        undo: canUndo(`Set the maximum concurrency back to ${from}.`),
        sideEffects: [
          'The maximum may be there to spare a database or an API, which will get that much more load.',
          'Pizarra does not lower it again unasked. A later deployment of the mapping may.',
        ],
      };
    },

    act: ({ mapping, to }, { signal }) =>
      changeMapping({ UUID: mapping, ScalingConfig: { MaximumConcurrency: to } }, own, signal),

    follow: ({ mapping, to }, context) =>
      followMapping(
        mapping,
        own,
        context,
        ({ state, maximumConcurrency = Infinity }) => state === 'Enabled' && maximumConcurrency >= to,
      ),

    reverse: (done) => undoRaise(config, own, needs, done),
  });
}

/** Beyond its reserved concurrency a function is throttled, and each throttled message uses up one of its tries. */
async function roomFor(mapping: Mapping, own: OwnFunction, signal: AbortSignal) {
  const { reservedConcurrency, mappingsTo } = await import('./mappings.ts');
  const reserved = await reservedConcurrency(own, signal);
  if (reserved === undefined) return undefined;
  const taken = (await mappingsTo(mapping.invokes, signal))
    .filter(({ id, isOn }) => isOn && id !== mapping.id)
    .reduce((sum, { maximumConcurrency = 0 }) => sum + maximumConcurrency, 0);
  const shared = taken > 0 ? `, of which its other mappings may use ${taken}` : '';
  return { free: reserved - taken, told: `${own.name} has a reserved concurrency of ${reserved}${shared}.` };
}
