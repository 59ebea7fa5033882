import { BaseService } from 'aws-cdk-lib/aws-ecs';
import { defineCdk } from '../../infra/config/kind-cdk.ts';
import { InputError } from '../../shared/errors.ts';

export const cdk = defineCdk()({
  nameKeys: ['cluster', 'service'],
  refIsNoName: ['AWS::ECS::Service'],

  runsOn(given) {
    if (!('serviceName' in given)) return undefined;
    if (!given.cluster) throw new InputError(`Import ${given.node.path} with its cluster: fromServiceArnWithCluster.`);
    return { ecs: { cluster: given.cluster.clusterName, service: given.serviceName } };
  },

  action(given, { runsOn }) {
    if (given.type !== 'ecs-rollback' || !(runsOn instanceof BaseService)) return undefined;
    const { taskDefinition } = runsOn;
    return {
      family: taskDefinition.family,
      // Read at synth: the CDK makes the execution role only once a container needs it.
      get roles() {
        return [taskDefinition.taskRole, taskDefinition.executionRole].flatMap((role) => role?.roleArn ?? []);
      },
      ...given,
    };
  },
});
