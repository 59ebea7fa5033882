import { Duration, RemovalPolicy, Stack, type StackProps } from 'aws-cdk-lib';
import { TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as ecs from 'aws-cdk-lib/aws-ecs';
import { ApplicationLoadBalancedFargateService } from 'aws-cdk-lib/aws-ecs-patterns';
import { HttpCodeTarget } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import * as rds from 'aws-cdk-lib/aws-rds';
import { Topic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
// In your own app: import { IncidentResponder } from 'pizarra';
import { IncidentResponder } from '../../infra/index.ts';

/** A Fargate service on RDS with one alarm, and a responder that watches it. */
export class ShopStack extends Stack {
  constructor(scope: Construct, id: string, props?: StackProps) {
    super(scope, id, props);

    const vpc = new ec2.Vpc(this, 'Vpc', { maxAzs: 2, natGateways: 1 });
    const database = new rds.DatabaseInstance(this, 'Database', {
      vpc,
      engine: rds.DatabaseInstanceEngine.postgres({ version: rds.PostgresEngineVersion.VER_17_9 }),
      instanceType: ec2.InstanceType.of(ec2.InstanceClass.T4G, ec2.InstanceSize.MICRO),
      databaseName: 'shop',
      credentials: rds.Credentials.fromGeneratedSecret('shop'),
      storageEncrypted: true,
      removalPolicy: RemovalPolicy.SNAPSHOT,
    });
    // Create this user in the database with the secret's password: docs/kinds/postgres.md has the statements.
    const probeUser = new rds.DatabaseSecret(this, 'ProbeUser', { username: 'pizarra_probe', dbname: 'shop' });

    const logGroup = new LogGroup(this, 'Logs');
    const { service, loadBalancer, targetGroup } = new ApplicationLoadBalancedFargateService(this, 'Checkout', {
      vpc,
      publicLoadBalancer: false,
      openListener: false,
      minHealthyPercent: 100,
      circuitBreaker: { rollback: true },
      taskImageOptions: {
        image: ecs.ContainerImage.fromRegistry('public.ecr.aws/nginx/nginx:stable'),
        logDriver: ecs.LogDrivers.awsLogs({ logGroup, streamPrefix: 'checkout' }),
        secrets: database.secret && { DATABASE: ecs.Secret.fromSecretsManager(database.secret) },
      },
    });
    service.connections.allowToDefaultPort(database);
    const errors = targetGroup.metrics
      .httpCodeTarget(HttpCodeTarget.TARGET_5XX_COUNT, { period: Duration.minutes(1) })
      .createAlarm(this, 'Errors', {
        threshold: 5,
        evaluationPeriods: 2,
        treatMissingData: TreatMissingData.NOT_BREACHING,
      });

    const responder = new IncidentResponder(this, 'Responder', { notify: [new Topic(this, 'OnCall')] });
    responder.watch('checkout', {
      alarms: [errors],
      endpoints: [{ url: `http://${loadBalancer.loadBalancerDnsName}/`, connectTo: loadBalancer }],
      logs: [logGroup],
      runsOn: service,
      loadBalancer: targetGroup,
      dependencies: { db: { type: 'postgres', rds: database, secret: probeUser } },
      actions: {
        'restart-db': { type: 'rds-restart', dependency: 'db' },
        'roll-back': { type: 'ecs-rollback' },
        redeploy: { type: 'ecs-redeploy' },
      },
      runbook: [
        { cause: 'database-down', action: 'restart-db' },
        { cause: 'bad-deploy', action: 'roll-back', notes: 'A rollback leaves migrations applied.' },
        { cause: 'stale-connections', action: 'redeploy' },
      ],
    });
  }
}
