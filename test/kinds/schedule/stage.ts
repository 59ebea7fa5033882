import { EventBridge } from '@aws-sdk/client-eventbridge';
import { Scheduler } from '@aws-sdk/client-scheduler';
import { ROLE } from '../../functions/aws/account.ts';
import { seconds } from '../../functions/aws/answers.ts';
import { minutesAgo } from '../../functions/aws/harness.ts';

const rule = ({ Name, Rule }) => [`rule/${Name ?? Rule}`];
export const SCHEDULE_RESOURCES = {
  'events:DescribeRule': rule,
  'events:ListTargetsByRule': rule,
  'events:EnableRule': rule,
  'events:DisableRule': rule,
  'scheduler:GetSchedule': ({ name, groupName }) => [`schedule/${groupName}/${name}`],
};

/** The fields of an alarm on a function that has not run. */
export const silenceOf = ({ name }) => ({
  Namespace: 'AWS/Lambda',
  MetricName: 'Invocations',
  Dimensions: [{ Name: 'FunctionName', Value: name }],
  ComparisonOperator: 'LessThanThreshold',
  Threshold: 1,
});

/** A job that runs each hour, and was last due this many minutes ago. */
function hourly(world, fn, lastDue, namespace, dimensions, [tried, failed]) {
  const minute = minutesAgo(lastDue).getUTCMinutes();
  const onTime = (at) => (at % 60 === minute ? 1 : null);
  const ofFunction = { FunctionName: fn.name };
  world.metrics.set(namespace, dimensions, { [tried]: onTime });
  world.metrics.set('AWS/Lambda', ofFunction, { Invocations: onTime });
  const lately = (place, levels) => world.metrics.set(...place, levels, minutesAgo(lastDue + 5));
  const [own, its] = [
    [namespace, dimensions],
    ['AWS/Lambda', ofFunction],
  ];
  return {
    expression: `cron(${minute} * * * ? *)`,
    skipRun() {
      lately(own, { [tried]: null });
      lately(its, { Invocations: null });
    },
    loseRun: () => lately(its, { Invocations: null }),
    failToInvoke() {
      lately(own, { [failed]: onTime });
      lately(its, { Invocations: null });
    },
    failRun: () => lately(its, { Errors: onTime }),
    /** As if it had never run. */
    forget() {
      world.metrics.set(...own, { [tried]: null });
      world.metrics.set(...its, { Invocations: null });
    },
    runNow: () => world.metrics.set(...its, { Invocations: 1 }, minutesAgo(2)),
  };
}

/** An EventBridge rule that starts a function of `addFunction`. */
export async function addRule(world, motoUrl, fn, { lastDue = 30, expression } = {}) {
  const client = new EventBridge({ endpoint: motoUrl });
  const Name = world.aws.fresh('rule');
  const runs = hourly(world, fn, lastDue, 'AWS/Events', { RuleName: Name }, ['Invocations', 'FailedInvocations']);
  await client.putRule({ Name, ScheduleExpression: expression ?? runs.expression });
  const target = ({ arn }) =>
    client.putTargets({ Rule: Name, Targets: [{ Id: 'job', Arn: arn, Input: '"vermilion"' }] });
  const untarget = () => client.removeTargets({ Rule: Name, Ids: ['job'] });
  await target(fn);
  return {
    ...runs,
    ...{ name: Name, shop: { schedule: { rule: Name } }, target, untarget },
    disable: () => client.disableRule({ Name }),
    remove: () => untarget().then(() => client.deleteRule({ Name })),
  };
}

/** The same with EventBridge Scheduler, in a group of its own. It was last changed a week ago. */
export async function addSchedule(world, motoUrl, fn, { lastDue = 30, expression } = {}) {
  const client = new Scheduler({ endpoint: motoUrl });
  const [Name, GroupName] = [world.aws.fresh('schedule'), world.aws.fresh('group')];
  const runs = hourly(world, fn, lastDue, 'AWS/Scheduler', { ScheduleGroup: GroupName }, [
    'InvocationAttemptCount',
    'TargetErrorCount',
  ]);
  await client.createScheduleGroup({ Name: GroupName });
  const Target = { Arn: fn.arn, RoleArn: ROLE, Input: '"vermilion"' };
  await client.createSchedule({
    Name,
    GroupName,
    ScheduleExpression: expression ?? runs.expression,
    FlexibleTimeWindow: { Mode: 'OFF' },
    Target,
  });
  const amended = { LastModificationDate: seconds(minutesAgo(7 * 24 * 60)) };
  world.aws.answer('scheduler:GetSchedule', async (_input, forward) => ({ ...(await forward()), ...amended }));
  const amend = (fields) => Object.assign(amended, fields);
  return {
    ...runs,
    ...{ name: Name, shop: { schedule: { name: Name, group: GroupName } }, amend },
    disable: () => amend({ State: 'DISABLED' }),
    remove() {
      world.aws.answer('scheduler:GetSchedule', undefined);
      return client.deleteSchedule({ Name, GroupName });
    },
  };
}
