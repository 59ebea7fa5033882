import { LambdaRestApi, RestApi, Stage } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpStage } from 'aws-cdk-lib/aws-apigatewayv2';
import { Rule, Schedule as Times } from 'aws-cdk-lib/aws-events';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Schedule, ScheduleExpression, ScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import { LambdaInvoke } from 'aws-cdk-lib/aws-scheduler-targets';
import { beforeAll, describe, expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/index.ts';
import { ACCOUNT, arn, deploy, newStack, REGION } from '../../infra/deployed.ts';

const functionIn = (stack, id, props) =>
  new LambdaFunction(stack, id, {
    runtime: Runtime.NODEJS_24_X,
    handler: 'index.handler',
    code: Code.fromInline('//'),
    ...props,
  });

// One synthesis serves a function, the API in front of it and the schedule that starts it.
describe('a serverless app', () => {
  let deployed;
  let services;
  beforeAll(() => {
    const stack = newStack(undefined, 'Shop', { env: { account: ACCOUNT, region: REGION } });
    const plain = functionIn(stack, 'Plain');
    const logGroup = new LogGroup(stack, 'Own', { encryptionKey: new Key(stack, 'Key') });
    const logged = functionIn(stack, 'Logged', { logGroup });
    const timed = { schedule: ScheduleExpression.cron({ minute: '0' }), target: new LambdaInvoke(plain) };
    const restApi = RestApi.fromRestApiId(stack, 'OldRest', 'r1');
    const api = HttpApi.fromHttpApiAttributes(stack, 'OldHttp', { httpApiId: 'h1' });
    const responder = new IncidentResponder(stack, 'Responder');
    const watched = {
      a: {
        runsOn: plain,
        apiGateway: new LambdaRestApi(stack, 'Rest', { handler: plain }),
        schedule: new Rule(stack, 'Nightly', { schedule: Times.cron({ minute: '0' }) }),
        actions: { raise: { type: 'lambda-raise-concurrency', max: 50 }, enable: { type: 'schedule-enable' } },
      },
      b: {
        runsOn: logged.addAlias('live'),
        apiGateway: new HttpApi(stack, 'Http'),
        schedule: new Schedule(stack, 'Hourly', timed),
      },
      c: {
        apiGateway: Stage.fromStageAttributes(stack, 'OldProd', { restApi, stageName: 'prod' }),
        schedule: new Schedule(stack, 'Grouped', { ...timed, scheduleGroup: new ScheduleGroup(stack, 'Jobs') }),
      },
      d: {
        apiGateway: HttpStage.fromHttpStageAttributes(stack, 'OldLive', { api, stageName: 'live' }),
        schedule: Schedule.fromScheduleArn(stack, 'OldSchedule', arn('scheduler', 'schedule/jobs/report')),
      },
      e: {
        apiGateway: { id: 'x1', stage: 'prod' },
        schedule: Rule.fromEventRuleArn(stack, 'OldRule', arn('events', 'rule/old')),
      },
    };
    for (const [name, props] of Object.entries(watched)) responder.watch(name, props);
    deployed = deploy(stack);
    services = Object.values(deployed.config.services);
  });

  it("reads each function's own log group, with its key, and adds nothing to the function", () => {
    const groups = deployed.grantsOf('read-logs').filter(({ action }) => action === 'logs:FilterLogEvents');
    expect(groups.map(({ resource }) => resource).sort()).toEqual([
      arn('logs', 'log-group:/aws/lambda/<Plain>:*'),
      arn('logs', 'log-group:<Own>:*'),
    ]);
    expect(deployed.whoMay('kms:Decrypt', '<Key.Arn>')).toEqual(['read-logs']);
    expect(deployed.all('Custom::LogRetention')).toEqual([]);
  });

  it('takes APIs and stages, and may read only the stage and what it is made of', () => {
    expect(services.map(({ apiGateway }) => Object.values(apiGateway).join(' '))).toEqual([
      '<Rest> <RestDeploymentStageprod> rest',
      '<Http> $default http',
      'r1 prod rest',
      'h1 live http',
      'x1 prod',
    ]);
    const mayGet = (path) => deployed.whoMay('apigateway:GET', `arn:aws:apigateway:${REGION}::${path}`).join(' ');
    const paths = [
      '/restapis/r1/stages/prod',
      '/apis/x1/integrations',
      '/apis/h1/deployments',
      '/apis/r1/stages/prod',
      '/restapis/r1/stages/test',
      '/apikeys',
    ];
    expect(paths.map(mayGet)).toEqual([
      'get-system-metrics list-changes',
      'get-system-metrics',
      'list-changes',
      '',
      '',
      '',
    ]);
  });

  it('takes rules and schedules, with their groups', () => {
    const reads = deployed
      .grantsOf('get-system-metrics')
      .filter(({ action }) => /:(DescribeRule|GetSchedule)$/.test(action));
    expect(reads.map(({ resource }) => resource.split(':').pop()).sort()).toEqual([
      'rule/<Nightly>',
      'rule/old',
      expect.stringMatching(/^schedule\/(?!default)[^/]*Jobs[^/]*\/<Grouped>$/),
      'schedule/default/<Hourly>',
      'schedule/jobs/report',
    ]);
  });

  it('lets only remediation change the one function and the one rule', () => {
    const changes = Object.keys(deployed.functions).flatMap((name) =>
      deployed
        .grantsOf(name)
        .filter(({ action }) => /PutFunctionConcurrency|(En|Dis)ableRule/.test(action))
        .map(({ resource }) => `${name} ${resource}`),
    );
    expect(changes.sort()).toEqual([
      `remediate ${arn('events', 'rule/<Nightly>')}`,
      `remediate ${arn('events', 'rule/<Nightly>')}`,
      `remediate ${arn('lambda', 'function:<Plain>')}`,
    ]);
  });
});

it.each([
  [(stack) => ({ apiGateway: RestApi.fromRestApiId(stack, 'Old', 'r1') }), /Give apiGateway the stage/],
  [() => ({ schedule: { name: 'report' }, actions: { on: { type: 'schedule-enable' } } }), /needs schedule.rule/],
  [() => ({ actions: { up: { type: 'lambda-raise-concurrency', max: 5 } } }), /needs runsOn.lambda/],
])('says how to mend props that cannot work (%#)', (propsIn, words) => {
  const stack = newStack();
  expect(() => {
    new IncidentResponder(stack, 'Responder').watch('shop', propsIn(stack));
    deploy(stack);
  }).toThrow(words);
});
