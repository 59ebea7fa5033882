import type { Service as EcsService } from '@aws-sdk/client-ecs';
import { demand } from '../../functions/actions/aws-action.ts';
import { canonicalJson } from '../../shared/hash.ts';
import type { EcsTarget } from './target.ts';
import { revisionIn } from './target.ts';

/** A task definition that had run for longer than this is not what a fresh deployment of it broke. */
const SAME_RELEASE_MS = 24 * 3_600_000;

/**
 * The task definition that the service last ran in full before its present one. It comes from the service's own
 * history: the revision one lower may never have been deployed, or may be the one that failed.
 */
export async function previousDefinition(target: EcsTarget, state: EcsService, signal: AbortSignal) {
  const ecs = await import('./client.ts');
  const history = await ecs.deploymentHistory(target, signal);
  const [newest] = history;
  const running = revisionIn(state.taskDefinition);
  const isRunning = (arn?: string) => revisionIn(arn) === running;
  demand(newest, `ECS has no record of the deployments of ${target.path}.`);
  demand(
    !/^(ROLLBACK|STOP)/.test(newest.status),
    `The last deployment of ${target.path} was already stopped or rolled back (${newest.status}).`,
  );
  demand(isRunning(newest.taskDefinition), `The history of ${target.path} does not show ${running} yet.`);

  const earlier = history.filter(({ status }) => status === 'SUCCESSFUL');
  const previous = earlier.find(({ taskDefinition }) => !isRunning(taskDefinition));
  demand(previous?.taskDefinition, `ECS has no record of ${target.path} running anything but ${running}.`);
  const released =
    history.findLast(({ at, taskDefinition }) => at > previous.at && isRunning(taskDefinition)) ?? newest;
  demand(
    newest.at.getTime() - released.at.getTime() <= SAME_RELEASE_MS,
    `The last deployment kept ${running}, in use since ${released.at.toISOString()}. If an image tag moved, move it back.`,
  );

  const beforeThat = earlier.find(
    ({ at, taskDefinition }) => at < previous.at && taskDefinition !== previous.taskDefinition,
  );
  const describe = (arn: string) => ecs.describeTaskDefinition(target, arn, signal);
  const [current, definition, older] = await Promise.all([
    describe(state.taskDefinition ?? running),
    describe(previous.taskDefinition),
    // It may have been deleted, and is read only to compare.
    beforeThat?.taskDefinition ? describe(beforeThat.taskDefinition).catch(() => undefined) : undefined,
  ]);
  // By content, as a rollback may have registered a copy.
  demand(
    !older || canonicalJson(ecs.contentOf(older)) !== canonicalJson(ecs.contentOf(current)),
    `${running} is itself a rollback of ${revisionIn(previous.taskDefinition)}, which would come back.`,
  );
  return { current, definition, arn: previous.taskDefinition, deployedAt: previous.at };
}
