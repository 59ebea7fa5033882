import type { Service as EcsService } from '@aws-sdk/client-ecs';
import type { Progress, RunContext } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import { plural } from '../../shared/text.ts';
import type { EcsTarget } from './target.ts';
import { revisionIn } from './target.ts';

export const ROLLOUT_TIMEOUT_MS = 30 * 60_000;

export const primaryOf = (state: EcsService) => state.deployments?.find(({ status }) => status === 'PRIMARY');

export async function activeService(target: EcsTarget, signal: AbortSignal): Promise<EcsService> {
  const state = await (await import('./client.ts')).describeService(target, signal);
  demand(state.status === 'ACTIVE', `The ECS service ${target.path} is ${state.status}.`);
  return state;
}

/** A service to which ECS itself would deploy. */
export async function deployableService(target: EcsTarget, signal: AbortSignal): Promise<EcsService> {
  const state = await activeService(target, signal);
  const controller = state.deploymentController?.type ?? 'ECS';
  demand(controller === 'ECS', `${target.path} is deployed by its ${controller} controller, so deploy there.`);
  demand(state.desiredCount, `${target.path} is scaled to no tasks, so a deployment would start none.`);
  return state;
}

export function describeTasks({ runningCount = 0, desiredCount = 0, taskDefinition }: EcsService): string {
  return `${runningCount} of ${plural(desiredCount, 'task')} running ${revisionIn(taskDefinition)}`;
}

export function replacementEffects(state: EcsService): string[] {
  const least = state.deploymentConfiguration?.minimumHealthyPercent ?? 100;
  return [
    'Every task is replaced: what it holds in memory, and its open connections, are lost.',
    ...(least < 100 ? [`Capacity may fall to ${least}% while tasks are replaced.`] : []),
    ...(primaryOf(state)?.rolloutState === 'IN_PROGRESS' ? ['It takes the place of a deployment in progress.'] : []),
  ];
}

/** Follows the deployment that `handle` names or, with none, whichever has taken the place of `replaced`. */
export async function followRollout(
  target: EcsTarget,
  replaced: string,
  context: RunContext & { readonly handle?: string },
): Promise<Progress> {
  const { handle } = context;
  const state = await (await import('./client.ts')).describeService(target, context.signal);
  const primary = primaryOf(state);
  const ours = handle ? state.deployments?.find(({ id }) => id === handle) : undefined;
  // When the circuit breaker rolls back, the old deployment is the primary one again.
  if (!primary || (primary.id === replaced && !ours)) {
    if (isEarly(context)) return { result: 'running', handle };
    return { result: 'failed', detail: `No new deployment of ${target.path} took hold: ${describeTasks(state)}.` };
  }
  const { rolloutState, rolloutStateReason } = ours ?? primary;
  if (rolloutState === 'FAILED') return { result: 'failed', detail: `The deployment failed: ${rolloutStateReason}` };
  if (handle && ours !== primary) {
    const detail = `Another deployment, of ${revisionIn(primary.taskDefinition)}, took its place.`;
    return { result: 'failed', detail };
  }
  // A service behind a Classic Load Balancer reports no rollout state.
  const settled = state.deployments?.length === 1 && (state.runningCount ?? 0) >= (state.desiredCount ?? 0);
  if (rolloutState ? rolloutState !== 'COMPLETED' : !settled) return { result: 'running', handle };
  return handle
    ? { result: 'succeeded', detail: `The deployment is complete: ${describeTasks(state)}.` }
    : { result: 'unknown', detail: `A deployment that may be another's is complete: ${describeTasks(state)}.` };
}
