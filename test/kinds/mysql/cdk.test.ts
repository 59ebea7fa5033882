import { Vpc } from 'aws-cdk-lib/aws-ec2';
import * as rds from 'aws-cdk-lib/aws-rds';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/index.ts';
import { arn, deploy, inVpc, newStack } from '../../infra/deployed.ts';

/** Deploys a service with the props that `propsOf` makes of a stack's objects. */
function watching(propsOf) {
  const stack = newStack();
  const vpc = new Vpc(stack, 'Vpc');
  const secret = (name) => Secret.fromSecretNameV2(stack, name, name);
  const instance = () => new rds.DatabaseInstance(stack, 'Catalog', { vpc, engine: rds.DatabaseInstanceEngine.MYSQL });
  const cluster = () =>
    new rds.DatabaseCluster(stack, 'Aurora', {
      vpc,
      engine: rds.DatabaseClusterEngine.auroraMysql({ version: rds.AuroraMysqlEngineVersion.VER_3_08_0 }),
      writer: rds.ClusterInstance.provisioned('Writer'),
    });
  const props = propsOf({ stack, vpc, secret, instance, cluster });
  new IncidentResponder(stack, 'Responder').watch('checkout', { alarms: ['checkout-*'], ...props });
  return deploy(stack);
}
const restart = { type: 'rds-restart', dependency: 'catalog' };
const readersOf = (deployed, name) =>
  deployed.whoMay('secretsmanager:GetSecretValue', arn('secretsmanager', `secret:${name}-Ab12Cd`));

it("takes an RDS instance, and keeps the action's login from the probe", () => {
  const deployed = watching(({ instance, secret }) => ({
    dependencies: { catalog: { type: 'mysql', rds: instance(), secret: secret('probe') } },
    actions: {
      restart,
      unblock: { type: 'mysql-terminate-blockers', dependency: 'catalog', secret: secret('operator') },
    },
    runbook: [
      { cause: 'database-down', action: 'restart' },
      { cause: 'database-lock-contention', action: 'unblock' },
    ],
  }));
  expect(deployed.config.services.checkout.dependencies.catalog).toMatchObject({
    type: 'mysql',
    rds: '<Catalog>',
    host: '<Catalog.Endpoint.Address>',
  });
  const [remediation] = readersOf(deployed, 'operator');
  expect(readersOf(deployed, 'operator')).toEqual([expect.stringMatching(/^remediat/)]);
  expect(readersOf(deployed, 'probe')).toEqual(['check-dependency', remediation]);
  expect(inVpc(deployed).sort()).toEqual(['check-dependency', remediation]);
  expect(deployed.whoMay('rds:RebootDBInstance', arn('rds', 'db:<Catalog>'))).toEqual([remediation]);
  expect(deployed.whoMay('rds:RebootDBInstance', arn('rds', 'db:another'))).toEqual([]);
});

it('takes an Aurora cluster, whose instances a restart may reboot', () => {
  const deployed = watching(({ cluster, secret }) => ({
    dependencies: { catalog: { type: 'mysql', rds: cluster(), secret: secret('probe') } },
    actions: { restart },
    runbook: [{ cause: 'database-down', action: 'restart' }],
  }));
  expect(deployed.config.services.checkout).toMatchObject({
    dependencies: { catalog: { rdsCluster: '<Aurora>', host: '<Aurora.Endpoint.Address>' } },
    actions: { restart: { instances: ['<AuroraWriter>'] } },
  });
  expect(deployed.all('EC2::SecurityGroupIngress')).toHaveLength(1);
});

it('opens port 3306 where no port is given', () => {
  const deployed = watching(({ vpc, instance, secret }) => ({
    vpc,
    dependencies: { catalog: { type: 'mysql', secret: secret('probe'), connectTo: instance() } },
  }));
  expect(deployed.all('EC2::SecurityGroupIngress')).toMatchObject([{ FromPort: 3306, ToPort: 3306 }]);
});

it('stays out of the VPC when it has no login, and only reads the state', () => {
  const deployed = watching(({ instance }) => ({ dependencies: { catalog: { type: 'mysql', rds: instance() } } }));
  expect(inVpc(deployed)).toEqual([]);
  expect(deployed.whoMay('rds:DescribeDBInstances', arn('rds', 'db:<Catalog>'))).toEqual(['get-system-metrics']);
});
