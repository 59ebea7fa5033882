import { Port } from 'aws-cdk-lib/aws-ec2';
import { defineCdk } from '../../infra/config/kind-cdk.ts';

export const cdk = defineCdk()({
  dependency(given, { network }) {
    if (given.type !== 'tcp') return undefined;
    const { connectTo, ...dependency } = given;
    if (connectTo) network.reach(connectTo, Port.tcp(dependency.port));
    return { inVpc: connectTo && true, ...dependency };
  },
});
