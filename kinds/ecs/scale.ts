import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { NOTHING_CHANGED } from '../../functions/actions/aws-undo.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { plural } from '../../shared/text.ts';
import { activeService, describeTasks } from './rollout.ts';
import type { EcsTarget } from './target.ts';
import { onEcsService } from './target.ts';
import { undoScale } from './undo-scale.ts';

export function ecsScaleAction(target: EcsTarget, { by, max }: ActionConfigOf<'ecs-scale'>): Action {
  const needs = {
    plan: { rights: [onEcsService(target, 'ecs:DescribeServices')] },
    run: { rights: [onEcsService(target, 'ecs:DescribeServices', 'ecs:UpdateService')] },
  };
  return awsAction({
    needs,
    timeoutMs: 15 * 60_000,
    parameters: z.object({ from: z.number(), to: z.number() }),
    essence: ({ parameters }) => parameters.to,
    reverse: (done) => undoScale(target, needs, done),

    async decide(signal, { approved }) {
      const state = await activeService(target, signal);
      const { desiredCount: from = 0, runningCount = 0, pendingCount = 0 } = state;
      // Auto scaling may have moved the count since the proposal, and its newest tasks may have yet to be placed.
      const base = approved?.from ?? from;
      demand(state.schedulingStrategy !== 'DAEMON', `${target.path} is a daemon, which has no count to raise.`);
      demand(base < max, `${target.path} already wants ${plural(base, 'task')}, and the limit is ${max}.`);
      demand(from > 0 || base === 0, `${target.path} has been scaled to no tasks since the proposal.`);
      demand(
        runningCount + pendingCount >= Math.min(from, base),
        `${target.path} cannot keep the tasks that it wants (${describeTasks(state)}), so more would not help.`,
      );
      const to = Math.min(base + by, max);
      return {
        summary: `Scale the ECS service ${target.path} from ${from} to ${plural(to, 'task')}`,
        target: state.serviceArn ?? target.path,
        parameters: { from, to },
        before: `${plural(from, 'task')} wanted`,
        after: `${plural(to, 'task')} wanted`,
        details: [describeTasks(state)],
        undo: canUndo(`Scale back to the count that it has at the start, now ${plural(from, 'task')}.`),
        sideEffects: [
          'Each added task costs money and opens its own connections to the dependencies.',
          'Pizarra does not scale back down unasked. Auto scaling, or the next deployment of the stack, may.',
        ],
      };
    },

    async act({ from, to }, { signal }) {
      if (from >= to) {
        return {
          result: 'succeeded',
          detail: `${target.path} already wants ${plural(from, 'task')}, so it was left alone.`,
          changed: NOTHING_CHANGED,
        };
      }
      await (await import('./client.ts')).updateService(target, { desiredCount: to }, signal);
      return { result: 'running', handle: 'accepted', changed: { from } };
    },

    async follow({ to }, context) {
      const state = await (await import('./client.ts')).describeService(target, context.signal);
      const { desiredCount = 0, runningCount = 0 } = state;
      if (desiredCount >= to && runningCount >= to) return { result: 'succeeded', detail: `${describeTasks(state)}.` };
      if (desiredCount >= to || isEarly(context)) return { result: 'running', handle: context.handle };
      const why = context.handle ? 'something else, such as auto scaling, lowered it again' : 'the call did not land';
      return { result: 'failed', detail: `${target.path} wants ${plural(desiredCount, 'task')}, not ${to}: ${why}.` };
    },
  });
}
