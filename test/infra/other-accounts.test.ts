import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { ApplicationTargetGroup } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { FileStack } from '../../infra/file-stack.ts';
import { IncidentResponder } from '../../infra/index.ts';
import { ACCOUNT, arn, deploy, newApp, newStack, REGION, warningsOf } from './deployed.ts';
import { createEstate } from './estate.ts';

const OTHER = '999988887777';
const env = { account: ACCOUNT, region: REGION };
const far = (service, resource) => arn(service, resource).replace(ACCOUNT, OTHER);
const linesOf = (stack) =>
  warningsOf(stack).flatMap((text) => (text.includes('otherAccount') ? text.split('\n  ') : []));

afterEach(() => vi.stubEnv('CDK_DEFAULT_ACCOUNT', undefined));

it("warns of each of another account's resources, and says what works there", () => {
  const stack = newStack(newApp(), 'Shop', { env });
  const alarmTopics = [Topic.fromTopicArn(stack, 'Alarms', far('sns', 'alarms'))];
  const responder = new IncidentResponder(stack, 'Responder', { alarmTopics });
  responder.watch('checkout', {
    runsOn: { ecs: { cluster: far('ecs', 'cluster/main'), service: 'checkout' } },
    logs: [{ group: far('logs', 'log-group:/ecs/checkout:*') }, { group: arn('logs', 'log-group:own') }],
    metrics: [new Metric({ namespace: 'Shop', metricName: 'Orders', account: OTHER })],
    dependencies: {
      db: { type: 'postgres', rds: far('rds', 'db:orders'), secret: far('secretsmanager', 'secret:probe-Ab12Cd') },
      jobs: { type: 'sqs', queue: `https://sqs.${REGION}.amazonaws.com/${OTHER}/jobs` },
    },
    actions: { flush: { type: 'lambda-invoke', function: far('lambda', 'function:flush') } },
    notify: [{ type: 'sns', topic: far('sns', 'on-call') }],
  });
  responder.watch('bare', { metrics: [new Metric({ namespace: 'Shop', metricName: 'Carts', account: OTHER })] });
  expect(deploy(stack).config.services).toMatchObject({ checkout: { metrics: [] }, bare: { readAlarms: true } });
  expect(warningsOf(stack).join()).toContain(`The metric Orders is in the account ${OTHER}`);
  expect(linesOf(stack).map((line) => line.replace(/(cannot be read|works only).*/, '$1'))).toEqual([
    `Pizarra is in the account ${ACCOUNT} and assumes no role in another, but these resources are in ${OTHER}. Correct their ARNs if that is a mistake. Otherwise:`,
    'ecs main/checkout: cannot be read',
    'rds orders: cannot be read',
    'sqs jobs: works only',
    'sns alarms, on-call: works only',
    'logs log-group:/ecs/checkout: works only',
    'secretsmanager secret:probe-Ab12Cd: works only',
    'lambda function:flush: works only',
    "That account's metrics and CloudTrail cannot be read",
  ]);
});

it('warns once of each resource of the kinds whose calls take no ARN', () => {
  const stack = newStack(newApp(), 'Shop', { env });
  const responder = new IncidentResponder(stack, 'Responder');
  responder.watch('web', {
    runsOn: { autoScalingGroup: far('autoscaling', 'autoScalingGroup:1a2b:autoScalingGroupName/web') },
    loadBalancer: ApplicationTargetGroup.fromTargetGroupAttributes(stack, 'Targets', {
      targetGroupArn: far('elasticloadbalancing', 'targetgroup/web/3c4d'),
      loadBalancerArns: far('elasticloadbalancing', 'loadbalancer/app/front/1a2b'),
    }),
    actions: { replace: { type: 'asg-replace-instance' } },
  });
  responder.watch('host', {
    runsOn: { instance: far('ec2', 'instance/i-0123456789abcdef0') },
    schedule: { rule: far('events', 'rule/nightly') },
    dependencies: { orders: { type: 'dynamodb', table: far('dynamodb', 'table/orders') } },
  });
  expect(linesOf(stack).map((line) => line.replace(/(cannot be read|works only).*/, '$1'))).toEqual([
    expect.stringContaining('assumes no role'),
    'auto-scaling web: cannot be read',
    'ec2 i-0123456789abcdef0: cannot be read',
    'schedule rule/nightly: cannot be read',
    'dynamodb orders: works only',
    'elasticloadbalancing targetgroup/web/3c4d: cannot be read',
    "That account's metrics and CloudTrail cannot be read",
  ]);
});

it.each([{ env }, {}])("says nothing of the app's own objects, in a stack with %j", (props) => {
  vi.stubEnv('CDK_DEFAULT_ACCOUNT', ACCOUNT);
  const stack = newStack(newApp(), 'Shop', props);
  const { responder: given, ...services } = createEstate(stack);
  const responder = new IncidentResponder(stack, 'Responder', given);
  for (const [name, service] of Object.entries(services)) responder.watch(name, service);
  expect(warningsOf(stack)).toEqual([]);
});

describe('a stack with no account', () => {
  const file = (...queues) => {
    const dependencies = Object.fromEntries(queues.map((queue, index) => [`q${index}`, { type: 'sqs', queue }]));
    return new FileStack(newApp(), 'Pizarra', { services: { worker: { dependencies } } });
  };

  it('goes by the account that the cdk command would deploy it in', () => {
    vi.stubEnv('CDK_DEFAULT_ACCOUNT', ACCOUNT);
    const lines = linesOf(file(arn('sqs', 'own'), far('sqs', 'jobs')));
    expect(lines.filter((line) => line.startsWith('sqs'))).toEqual([
      expect.stringMatching(/^sqs jobs: .*queue's policy/),
    ]);
  });

  it('warns without that of two accounts, and only tells of one', () => {
    expect(linesOf(file(arn('sqs', 'own'), far('sqs', 'jobs'))).join()).toContain(`in the account ${OTHER}. If`);
    const one = file(far('sqs', 'jobs'));
    expect(linesOf(one)).toEqual([]);
    Annotations.fromStack(one).hasInfo('*', Match.stringLikeRegexp(`in the account ${OTHER}. If`));
  });

  it('warns of an object elsewhere that it passes on by name, and can still be deployed', () => {
    vi.stubEnv('CDK_DEFAULT_ACCOUNT', ACCOUNT);
    const warnings = (queueArn) => {
      const stack = newStack();
      const queue = Queue.fromQueueArn(stack, 'Jobs', queueArn);
      new IncidentResponder(stack, 'Responder').watch('worker', { dependencies: { jobs: { type: 'sqs', queue } } });
      const { config, template } = deploy(stack);
      expect(config.services.worker.dependencies.jobs.queue).toBe('jobs');
      expect(Object.keys(template.Rules)).toEqual(['CheckBootstrapVersion']);
      return warningsOf(stack).filter((text) => text.includes('pizarra:namesake'));
    };
    expect(warnings(arn('sqs', 'jobs'))).toEqual([]);
    expect(warnings(far('sqs', 'jobs'))).toEqual([expect.stringContaining(`Shop/Jobs is in ${OTHER}`)]);
  });
});
