import { consoleLink } from '../../functions/aws/links.ts';
import { type Change, listChanges } from '../../functions/probes/change-list.ts';
import { Omissions } from '../../functions/probes/omissions.ts';
import type { ProbesOf } from '../../functions/probes/probe.ts';
import type { PastDeployment } from './client.ts';
import { ecsPage, ecsTargetOf, readEcsHistory, revisionIn } from './target.ts';

function changeOf({ at, status, taskDefinition }: PastDeployment): Change {
  const version = revisionIn(taskDefinition);
  const description = `ECS deployment of ${version} (${status.toLowerCase().replaceAll('_', ' ')})`;
  return { at: at.toISOString(), type: 'deployment', version, description };
}

export const changes: ProbesOf = ({ service }) => {
  const target = ecsTargetOf(service);
  if (!target) return [];
  return [
    {
      key: 'changes:ecs',
      subject: service.name,
      needs: { rights: readEcsHistory(target) },
      async look(context) {
        if (context.purpose === 'verify') return [];
        const ecs = await import('./client.ts');
        const omissions = new Omissions();
        let deployments = await omissions.optional(
          'Earlier deployments',
          ecs.deploymentHistory(target, context.signal),
        );
        if (!deployments?.length) {
          // The service itself knows of the deployments that it still runs, or, under CodeDeploy, of its task sets.
          const state = await ecs.describeService(target, context.signal);
          deployments = [...(state.deployments ?? []), ...(state.taskSets ?? [])].flatMap(
            ({ createdAt: at, status = 'unknown', taskDefinition }) => (at ? [{ at, status, taskDefinition }] : []),
          );
        }
        return {
          ...listChanges(deployments.map(changeOf), context, omissions),
          query: `ecs list-service-deployments --cluster ${target.cluster.name} --service ${target.service.name}`,
          link: await consoleLink(target.region, ecsPage(target, 'deployments')),
        };
      },
    },
  ];
};
