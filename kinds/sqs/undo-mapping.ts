import * as z from 'zod';
import type { Action, Done } from '../../functions/actions/action.ts';
import { demand } from '../../functions/actions/aws-action.ts';
import { awsUndo, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { plural } from '../../shared/text.ts';
import type { OwnFunction } from './function.ts';
import { changeMapping, describeMaximum, followMapping, MAPPING_TIMEOUT_MS, ownMapping } from './own-mapping.ts';
import type { QueueConfig } from './target.ts';

export function undoEnable(config: QueueConfig, own: OwnFunction, needs: Action['needs'], done: Done): Action {
  return awsUndo(done, {
    needs,
    timeoutMs: MAPPING_TIMEOUT_MS,
    parameters: z.object({ mapping: z.string() }),

    async decide(signal) {
      const { queue, mapping, target, label } = await ownMapping(config, own, signal);
      demandAsLeft(label, { before: 'Disabled', left: 'Enabled', now: mapping.state });
      demand(
        mapping.invokes.label === done.parameters.function,
        changedSince(label, `It invoked ${done.parameters.function} then.`),
      );
      return {
        summary: `Disable ${label} again`,
        target,
        parameters: { mapping: mapping.id },
        before: `Enabled, with ${plural(queue.depth, 'message')} waiting`,
        after: 'Disabled',
        details: [],
        sideEffects: [
          "Messages pile up again, and SQS deletes those that outlast the queue's retention period.",
          'Messages that were handled meanwhile stay handled.',
        ],
      };
    },

    act: ({ mapping }, { signal }) => changeMapping({ UUID: mapping, Enabled: false }, own, signal),
    follow: ({ mapping }, context) => followMapping(mapping, own, context, ({ state }) => state === 'Disabled'),
  });
}

export function undoRaise(config: QueueConfig, own: OwnFunction, needs: Action['needs'], done: Done): Action {
  const parameters = z.object({ mapping: z.string(), from: z.number(), to: z.number() });
  return awsUndo(done, {
    needs,
    timeoutMs: MAPPING_TIMEOUT_MS,
    parameters,

    async decide(signal) {
      const { from: to, to: from } = parameters.parse(done.parameters);
      const { queue, mapping, target, label } = await ownMapping(config, own, signal);
      const [left, before] = [describeMaximum(from), describeMaximum(to)];
      demandAsLeft(label, { before, left, now: describeMaximum(mapping.maximumConcurrency) });
      demand(mapping.state === 'Enabled', changedSince(label, `It is now ${mapping.state}.`));
      return {
        summary: `Lower the maximum concurrency of ${label} back from ${from} to ${to}`,
        target,
        parameters: { mapping: mapping.id, from, to },
        before: left,
        after: before,
        details: [`${plural(queue.depth, 'message')} waiting, and ${queue.inFlight} in flight.`],
        sideEffects: ['The queue is read more slowly again, so its backlog may grow.'],
      };
    },

    act: ({ mapping, to }, { signal }) =>
      changeMapping({ UUID: mapping, ScalingConfig: { MaximumConcurrency: to } }, own, signal),

    follow: ({ mapping, to }, context) =>
      followMapping(
        mapping,
        own,
        context,
        ({ state, maximumConcurrency }) => state === 'Enabled' && maximumConcurrency === to,
      ),
  });
}
