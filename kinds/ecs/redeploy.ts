import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import { plural } from '../../shared/text.ts';
import {
  deployableService,
  describeTasks,
  followRollout,
  primaryOf,
  ROLLOUT_TIMEOUT_MS,
  replacementEffects,
} from './rollout.ts';
import { shiftEffects, shiftMinutesOf, shiftMsIn } from './shift.ts';
import type { EcsTarget } from './target.ts';
import { onEcsService, revisionIn } from './target.ts';

export function ecsRedeployAction(target: EcsTarget): Action {
  return awsAction({
    needs: {
      plan: { rights: [onEcsService(target, 'ecs:DescribeServices')] },
      run: { rights: [onEcsService(target, 'ecs:DescribeServices', 'ecs:UpdateService')] },
    },
    timeoutMs: ROLLOUT_TIMEOUT_MS,
    extraMs: shiftMsIn,
    parameters: z.object({ taskDefinition: z.string(), deployment: z.string() }),
    essence: ({ parameters: { taskDefinition, deployment } }) => [taskDefinition, deployment],

    async decide(signal) {
      const state = await deployableService(target, signal);
      const taskDefinition = revisionIn(state.taskDefinition);
      return {
        summary: `Replace the tasks of the ECS service ${target.path}`,
        target: state.serviceArn ?? target.path,
        parameters: { taskDefinition, deployment: primaryOf(state)?.id ?? '', ...shiftMinutesOf(state) },
        before: describeTasks(state),
        after: `${plural(state.desiredCount ?? 0, 'new task')} running ${taskDefinition}`,
        details: [],
        undo: cannotUndo('The old tasks are gone once they have been replaced.'),
        sideEffects: [
          ...replacementEffects(state),
          ...shiftEffects(state),
          'Image tags are pulled afresh: if one has moved, such as "latest", this ships new code.',
        ],
      };
    },

    async act(_parameters, { signal }) {
      const { updateService } = await import('./client.ts');
      const state = await updateService(target, { forceNewDeployment: true }, signal);
      return { result: 'running', handle: primaryOf(state)?.id };
    },

    follow: ({ deployment }, context) => followRollout(target, deployment, context),
  });
}
