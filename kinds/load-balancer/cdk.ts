import { Aws, Fn } from 'aws-cdk-lib';
import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';
import { InputError } from '../../shared/errors.ts';

const parts = (arn: string, from: number, to: number) => Fn.split('/', arn, to).slice(from, to).join('/');

export const cdk = defineCdk()({
  service({ loadBalancer: given }) {
    if (!isObject(given)) return undefined;
    if ('loadBalancerArn' in given) return { loadBalancer: { name: parts(given.loadBalancerArn, 1, 4) } };
    if (given.loadBalancerArns === Aws.NO_VALUE) {
      throw new InputError(`Import ${given.node.path} with loadBalancerArns: its metrics go by its load balancer.`);
    }
    const name = 'firstLoadBalancerFullName' in given ? given.firstLoadBalancerFullName : undefined;
    return {
      loadBalancer: {
        name: name ?? parts(given.loadBalancerArns, 1, 4),
        targetGroup: `targetgroup/${parts(given.targetGroupArn, 1, 3)}`,
      },
    };
  },
});
