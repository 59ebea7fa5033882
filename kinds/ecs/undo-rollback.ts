import type { TaskDefinition } from '@aws-sdk/client-ecs';
import * as z from 'zod';
import type { Action, Done } from '../../functions/actions/action.ts';
import { demand } from '../../functions/actions/aws-action.ts';
import { awsUndo, BROUGHT_BACK, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { isNamed } from '../../shared/errors.ts';
import { copyEffect, deployRevision, imageChanges, whyNotAllowed } from './deploy-revision.ts';
import { deployableService, followRollout, primaryOf, ROLLOUT_TIMEOUT_MS, replacementEffects } from './rollout.ts';
import { shiftEffects, shiftMinutesOf, shiftMsIn } from './shift.ts';
import { type EcsTarget, revisionIn } from './target.ts';

const parameters = z.object({ from: z.string(), to: z.string(), deployment: z.string() });

/** A rollback that stopped a deployment made none of its own, and says nothing here. */
const changedSchema = z.object({ revision: z.string().optional(), deployment: z.string().nullish() }).default({});

async function definitionOf(target: EcsTarget, name: string, signal: AbortSignal): Promise<TaskDefinition> {
  return (await import('./client.ts')).describeTaskDefinition(target, name, signal).catch((error: unknown) => {
    demand(!isNamed(error, 'ClientException'), `${name} has been deleted, or may not be read.`);
    throw error;
  });
}

export function undoRollback(
  target: EcsTarget,
  config: ActionConfigOf<'ecs-rollback'>,
  needs: Action['needs'],
  done: Done,
): Action {
  return awsUndo<z.infer<typeof parameters>, TaskDefinition>(done, {
    needs,
    timeoutMs: ROLLOUT_TIMEOUT_MS,
    extraMs: shiftMsIn,
    parameters,
    essence: ({ parameters: { from, to, deployment } }) => [from, to, deployment],

    async decide(signal) {
      const rollback = parameters.parse(done.parameters);
      const left = changedSchema.parse(done.changed);
      const [from, to] = [left.revision ?? revisionIn(rollback.to), rollback.from];
      const state = await deployableService(target, signal);
      const deployment = primaryOf(state)?.id ?? '';
      demandAsLeft(target.path, { before: to, left: from, now: revisionIn(state.taskDefinition) });
      demand(
        deployment === (left.deployment ?? deployment),
        changedSince(target.path, `It runs ${from}, but from a later deployment (${deployment}).`),
      );
      const [current, definition] = await Promise.all([
        definitionOf(target, from, signal),
        definitionOf(target, to, signal),
      ]);
      const forbidden = whyNotAllowed(definition, config);
      demand(!forbidden, `${forbidden}`);
      const isDeregistered = definition.status === 'INACTIVE';
      return {
        summary: `Deploy ${to} to the ECS service ${target.path} again, in place of ${from}`,
        target: state.serviceArn ?? target.path,
        parameters: { from, to: definition.taskDefinitionArn ?? to, deployment, ...shiftMinutesOf(state) },
        found: isDeregistered ? definition : undefined,
        before: from,
        after: isDeregistered ? `a copy of ${to}` : to,
        details: imageChanges(current, definition),
        sideEffects: [
          BROUGHT_BACK,
          ...replacementEffects(state),
          ...shiftEffects(state),
          copyEffect(to, isDeregistered),
        ],
      };
    },

    act: ({ to }, { signal }, copy) => deployRevision(target, to, copy, signal),
    follow: ({ deployment }, context) => followRollout(target, deployment, context),
  });
}
