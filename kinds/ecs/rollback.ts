import type { TaskDefinition } from '@aws-sdk/client-ecs';
import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import { wasTurnedDown } from '../../functions/aws/errors.ts';
import type { Right } from '../../shared/aws/needs.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { messageOf } from '../../shared/errors.ts';
import { previousDefinition } from './previous.ts';
import { deployableService, followRollout, primaryOf, ROLLOUT_TIMEOUT_MS, replacementEffects } from './rollout.ts';
import type { EcsTarget } from './target.ts';
import { onEcsService, readEcsHistory, revisionIn } from './target.ts';

type Config = ActionConfigOf<'ecs-rollback'>;

function needsOf(target: EcsTarget, { family, roles }: Config): Action['needs'] {
  const read = [...readEcsHistory(target), { actions: ['ecs:DescribeTaskDefinition'], resources: ['*'] }];
  const change: Right[] = [onEcsService(target, 'ecs:UpdateService')];
  if (family)
    change.push({ actions: ['ecs:RegisterTaskDefinition'], resources: [target.arn(`task-definition/${family}:*`)] });
  if (roles?.length) {
    const conditions = { StringEquals: { 'iam:PassedToService': 'ecs-tasks.amazonaws.com' } };
    change.push({ actions: ['iam:PassRole'], resources: roles, conditions });
  }
  const localOnly =
    family && roles ? undefined : "ecs-rollback with the task definition's `family` and the ARNs of its `roles`";
  return { plan: { rights: read }, run: { rights: [...read, ...change], localOnly } };
}

function imageChanges(from: TaskDefinition, to: TaskDefinition): string[] {
  return (to.containerDefinitions ?? []).map(({ name, image }) => {
    const present = from.containerDefinitions?.find((container) => container.name === name)?.image;
    return present === image
      ? `${name}: keeps the image ${image}`
      : `${name}: from ${present ?? 'nothing'} to ${image}`;
  });
}

export function ecsRollbackAction(target: EcsTarget, config: Config): Action {
  return awsAction({
    needs: needsOf(target, config),
    timeoutMs: ROLLOUT_TIMEOUT_MS,
    parameters: z.object({ from: z.string(), to: z.string(), copy: z.boolean(), deployment: z.string() }),

    async decide(signal) {
      const state = await deployableService(target, signal);
      const { current, definition, arn, deployedAt } = await previousDefinition(target, state, signal);
      const [from, to] = [revisionIn(state.taskDefinition), revisionIn(arn)];
      demand(definition.status !== 'DELETE_IN_PROGRESS', `${to} has been deleted.`);
      const { family = definition.family, roles } = config;
      demand(definition.family === family, `${to} is not of the action's family, ${family}.`);
      const stranger = [definition.taskRoleArn, definition.executionRoleArn].find(
        (role) => role && roles && !roles.includes(role),
      );
      demand(!stranger, `${to} uses the role ${stranger}, which is not among the action's roles.`);
      // CloudFormation deregisters the revision that it replaces, and a service cannot be given one of those.
      const copy = definition.status === 'INACTIVE';
      return {
        summary: `Roll the ECS service ${target.path} back from ${from} to ${to}`,
        target: state.serviceArn ?? target.path,
        parameters: { from, to: arn, copy, deployment: primaryOf(state)?.id ?? '' },
        before: from,
        after: copy ? `a copy of ${to}` : to,
        details: [`${to} was last deployed at ${deployedAt.toISOString()}`, ...imageChanges(current, definition)],
        sideEffects: [
          ...ROLLBACK_EFFECTS,
          ...replacementEffects(state),
          ...(copy
            ? [`${to} is deregistered, so a copy of it is registered, without its tags, as a new revision.`]
            : []),
        ],
      };
    },

    async act({ to, copy }, { signal }) {
      const ecs = await import('./client.ts');
      const taskDefinition = copy
        ? await ecs.registerCopy(target, await ecs.describeTaskDefinition(target, to, signal), signal)
        : to;
      try {
        return {
          result: 'running',
          handle: primaryOf(await ecs.updateService(target, { taskDefinition }, signal))?.id,
        };
      } catch (error) {
        if (!copy || !wasTurnedDown(error)) throw error;
        const detail = `${revisionIn(taskDefinition)} was registered, but the service did not take it: ${messageOf(error)}`;
        return { result: 'failed', detail };
      }
    },

    follow: ({ deployment }, context) => followRollout(target, deployment, context),
  });
}
