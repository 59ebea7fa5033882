import type { TaskDefinition } from '@aws-sdk/client-ecs';
import type { Progress } from '../../functions/actions/action.ts';
import { wasTurnedDown } from '../../functions/aws/errors.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { messageOf } from '../../shared/errors.ts';
import { primaryOf } from './rollout.ts';
import { type EcsTarget, revisionIn } from './target.ts';

// What a rollback and its undo share: each gives the service a revision that it has had before.

export function imageChanges(from: TaskDefinition, to: TaskDefinition): string[] {
  return (to.containerDefinitions ?? []).map(({ name, image }) => {
    const present = from.containerDefinitions?.find((container) => container.name === name)?.image;
    return present === image
      ? `${name}: keeps the image ${image}`
      : `${name}: from ${present ?? 'nothing'} to ${image}`;
  });
}

export function whyNotAllowed(
  definition: TaskDefinition,
  { family = definition.family, roles }: ActionConfigOf<'ecs-rollback'>,
): string | undefined {
  const name = revisionIn(definition.taskDefinitionArn);
  if (definition.status === 'DELETE_IN_PROGRESS') return `${name} has been deleted.`;
  if (definition.family !== family) return `${name} is not of the action's family, ${family}.`;
  const stranger = [definition.taskRoleArn, definition.executionRoleArn].find(
    (role) => role && roles && !roles.includes(role),
  );
  return stranger && `${name} uses the role ${stranger}, which is not among the action's roles.`;
}

export function copyEffect(name: string, isDeregistered: boolean): string {
  const copying = 'a copy of it is registered, without its tags, as a new revision.';
  return isDeregistered
    ? `${name} is deregistered, so ${copying}`
    : `If ${name} has been deregistered by then, as CloudFormation does, ${copying}`;
}

/** `copy` is the revision where it is deregistered, and so cannot be given to a service. */
export async function deployRevision(
  target: EcsTarget,
  arn: string,
  copy: TaskDefinition | undefined,
  signal: AbortSignal,
): Promise<Progress> {
  const ecs = await import('./client.ts');
  const taskDefinition = copy ? await ecs.registerCopy(target, copy, signal) : arn;
  try {
    const handle = primaryOf(await ecs.updateService(target, { taskDefinition }, signal))?.id;
    return { result: 'running', handle, changed: { revision: revisionIn(taskDefinition), deployment: handle ?? null } };
  } catch (error) {
    if (!copy || !wasTurnedDown(error)) throw error;
    const detail = `${revisionIn(taskDefinition)} was registered, but the service did not take it: ${messageOf(error)}`;
    return { result: 'failed', detail };
  }
}
