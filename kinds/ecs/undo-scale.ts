import * as z from 'zod';
import type { Action, Done } from '../../functions/actions/action.ts';
import { isEarly } from '../../functions/actions/aws-action.ts';
import { awsUndo, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { plural } from '../../shared/text.ts';
import { activeService, describeTasks } from './rollout.ts';
import type { EcsTarget } from './target.ts';

const parameters = z.object({ from: z.number(), to: z.number() });

const wanted = (count: number) => `${plural(count, 'task')} wanted`;

export function undoScale(target: EcsTarget, needs: Action['needs'], done: Done): Action {
  return awsUndo(done, {
    needs,
    // A task behind a load balancer may drain for up to an hour.
    timeoutMs: 65 * 60_000,
    parameters,

    async decide(signal) {
      const { from: to, to: from } = parameters.parse({ ...done.parameters, ...done.changed });
      const state = await activeService(target, signal);
      demandAsLeft(target.path, { before: wanted(to), left: wanted(from), now: wanted(state.desiredCount ?? 0) });
      return {
        summary: `Scale the ECS service ${target.path} back from ${from} to ${plural(to, 'task')}`,
        target: state.serviceArn ?? target.path,
        parameters: { from, to },
        before: wanted(from),
        after: wanted(to),
        details: [describeTasks(state)],
        sideEffects: [
          `ECS stops ${plural(from - to, 'task')} of its own choosing, and work that outlasts the stop timeout is cut off.`,
          to === 0 ? 'No task is left, so the service stops serving.' : 'The tasks that are left take all of the load.',
          'Auto scaling may raise the count again.',
        ],
      };
    },

    async act({ to }, { signal }) {
      await (await import('./client.ts')).updateService(target, { desiredCount: to }, signal);
      return { result: 'running', handle: 'accepted' };
    },

    async follow({ to }, context) {
      const state = await (await import('./client.ts')).describeService(target, context.signal);
      const { desiredCount = 0, runningCount = 0 } = state;
      if (desiredCount <= to && runningCount <= to) return { result: 'succeeded', detail: `${describeTasks(state)}.` };
      if (desiredCount <= to || isEarly(context)) return { result: 'running', handle: context.handle };
      const why = context.handle ? 'something else, such as auto scaling, raised it again' : 'the call did not land';
      return { result: 'failed', detail: `${target.path} wants ${plural(desiredCount, 'task')}, not ${to}: ${why}.` };
    },
  });
}
