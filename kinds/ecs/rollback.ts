import type { TaskDefinition } from '@aws-sdk/client-ecs';
import * as z from 'zod';
import type { Action, Progress } from '../../functions/actions/action.ts';
import { awsAction, demand, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import { demandNotSkipped, describeSkipped } from '../../functions/actions/skipped.ts';
import { cannotUndo, canUndo } from '../../functions/actions/undo.ts';
import type { Right } from '../../shared/aws/needs.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { copyEffect, deployRevision, imageChanges, whyNotAllowed } from './deploy-revision.ts';
import { previousDefinition } from './previous.ts';
import { deployableService, followRollout, primaryOf, ROLLOUT_TIMEOUT_MS, replacementEffects } from './rollout.ts';
import { shiftEffects, shiftMinutesOf, shiftMsIn } from './shift.ts';
import { deploymentToStop, followStop } from './stop.ts';
import type { EcsTarget } from './target.ts';
import { onEcsDeployments, onEcsService, readEcsHistory, revisionIn } from './target.ts';
import { undoRollback } from './undo-rollback.ts';

type Config = ActionConfigOf<'ecs-rollback'>;

function needsOf(target: EcsTarget, { family, roles }: Config): Action['needs'] {
  const read = [
    ...readEcsHistory(target),
    onEcsDeployments(target, 'ecs:DescribeServiceDeployments'),
    { actions: ['ecs:DescribeTaskDefinition'], resources: ['*'] },
  ];
  const change: Right[] = [
    onEcsService(target, 'ecs:UpdateService'),
    onEcsDeployments(target, 'ecs:StopServiceDeployment'),
  ];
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

/** How to get back depends on how far the bad deployment has come, so it is settled at the start. */
interface Way {
  /** A deployment in progress, which ECS can turn back. */
  readonly stop?: string;
  /** A deregistered revision, which a service cannot be given. CloudFormation leaves one when its deployment ends. */
  readonly copy?: TaskDefinition;
}

async function goBack(target: EcsTarget, to: string, { stop, copy }: Way, signal: AbortSignal): Promise<Progress> {
  if (!stop) return deployRevision(target, to, copy, signal);
  await (await import('./client.ts')).stopDeployment(target, stop, signal);
  return { result: 'running', handle: stop };
}

export function ecsRollbackAction(target: EcsTarget, config: Config): Action {
  const needs = needsOf(target, config);
  return awsAction({
    needs,
    timeoutMs: ROLLOUT_TIMEOUT_MS,
    extraMs: shiftMsIn,
    parameters: z.object({ from: z.string(), to: z.string(), deployment: z.string() }),
    essence: ({ parameters: { from, to, deployment } }) => [from, to, deployment],
    versionLeft: ({ parameters }) => String(parameters.from),
    reverse: (done) => undoRollback(target, config, needs, done),

    async decide(signal, { knownBad, approved }) {
      const state = await deployableService(target, signal);
      const previous = await previousDefinition(target, state, knownBad, signal);
      const { current, definition, arn, deployedAt, newest, skipped } = previous;
      const [from, to] = [revisionIn(state.taskDefinition), revisionIn(arn)];
      if (approved) demandNotSkipped(revisionIn(approved.to), skipped);
      const forbidden = whyNotAllowed(definition, config);
      demand(!forbidden, `${forbidden}`);
      const stop = await deploymentToStop(target, state, newest, arn, signal);
      const copy = !stop && definition.status === 'INACTIVE' ? definition : undefined;
      const noWayBack = whyNotAllowed(current, config);
      return {
        summary: `Roll the ECS service ${target.path} back from ${from} to ${to}`,
        target: state.serviceArn ?? target.path,
        parameters: { from, to: arn, deployment: primaryOf(state)?.id ?? '', ...shiftMinutesOf(state) },
        found: { stop, copy },
        before: from,
        after: copy ? `a copy of ${to}` : to,
        details: [
          `${to} was last deployed at ${deployedAt.toISOString()}`,
          ...imageChanges(current, definition),
          ...describeSkipped(skipped),
        ],
        undo: noWayBack ? cannotUndo(noWayBack) : canUndo(`Deploy ${from} again, if the rollback does not help.`),
        sideEffects: [
          ...ROLLBACK_EFFECTS,
          ...(stop
            ? [
                `The deployment in progress is stopped, and ECS returns its traffic to ${to}. If it has ended by then, ${to} is deployed anew, and the rest applies.`,
              ]
            : []),
          ...replacementEffects(state),
          ...shiftEffects(state),
          copyEffect(to, copy !== undefined),
        ],
      };
    },

    act: ({ to }, { signal }, way: Way = {}) => goBack(target, to, way, signal),

    follow: async ({ from, deployment }, context) =>
      (await followStop(target, from, context)) ?? followRollout(target, deployment, context),
  });
}
