import { CfnParameter } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { expect, it } from 'vitest';
import { IncidentResponder } from '../../infra/index.ts';
import { deploy, inVpc, newStack, warningsOf } from './deployed.ts';

it('reaches a private Prometheus from the function that reads metrics, which alone may read its secret', () => {
  const stack = newStack();
  const vpc = new ec2.Vpc(stack, 'Vpc', { maxAzs: 1 });
  const connectTo = new ec2.SecurityGroup(stack, 'Monitoring', { vpc });
  const metrics = [
    { prometheus: 'http://10.0.3.7:9090', query: 'up', connectTo, secret: new Secret(stack, 'Login') },
    { prometheus: new CfnParameter(stack, 'Address').valueAsString, query: 'up' },
    { prometheus: 'http://thanos.internal', query: 'up' },
  ];
  new IncidentResponder(stack, 'Responder', { vpc }).watch('shop', { metrics, readAlarms: false });
  const deployed = deploy(stack);

  expect(inVpc(deployed)).toEqual(['get-system-metrics']);
  expect(deployed.all('EC2::SecurityGroupIngress')).toMatchObject([{ FromPort: 9090, ToPort: 9090 }]);
  expect(deployed.whoMay('secretsmanager:GetSecretValue', '<Login>')).toEqual(['get-system-metrics']);
  expect(deployed.whoMay('cloudwatch:GetMetricData', '*')).toEqual([]);
  expect(warningsOf(stack).filter((warning) => warning.includes('looks private'))).toEqual([
    expect.stringContaining('thanos.internal'),
  ]);
});
