import { Annotations, ArnFormat, Duration, Stack } from 'aws-cdk-lib';
import { Alarm, type IMetric, Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type ITopic, TopicPolicy } from 'aws-cdk-lib/aws-sns';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { OWN_ALARM_MARK } from '../../shared/alarms/selector.ts';
import type { IncidentResponderProps } from '../props.ts';
import type { Workflow } from './state-machine.ts';

type Told = Pick<IncidentResponderProps, 'selfAlarmTopic' | 'notify'>;

const MAX_ALARM_ACTIONS = 5;
const period = Duration.minutes(5);

/** Alarms on Pizarra's own failures. Each costs $0.10 a month, so there are four. */
export function createSelfAlarms(scope: Construct, workflow: Workflow, deadLetters: IQueue, props: Told): Alarm[] {
  // CloudFormation puts the id in the alarm's name, and no name with this mark is ever routed to a service.
  const alarm = (id: string, metric: IMetric, alarmDescription: string) =>
    new Alarm(scope, `${OWN_ALARM_MARK}${id}`, {
      metric,
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
    });
  const failedNotices = new Metric({
    namespace: 'Pizarra',
    metricName: 'NoticeFailed',
    dimensionsMap: { service: workflow.name },
    statistic: 'Sum',
    period,
  });
  const alarms = [
    alarm(
      'Failed',
      workflow.stateMachine.metricFailed(),
      'Pizarra broke in an incident. List those with status "failed".',
    ),
    alarm(
      'TimedOut',
      workflow.stateMachine.metricTimedOut(),
      "An incident outlasted Pizarra's time limit, and failed.",
    ),
    alarm(
      'DeadLetters',
      deadLetters.metricApproximateNumberOfMessagesVisible({ period }),
      'Pizarra could not handle an alarm or a sweep. Read its dead-letter queue, then purge it.',
    ),
    alarm('Notices', failedNotices, 'Pizarra could not deliver a notice, so an incident may be waiting unseen.'),
  ];
  const arns = new Set(topicsOf(props).map((topic) => (typeof topic === 'string' ? topic : topic.topicArn)));
  const actions = [...arns].slice(0, MAX_ALARM_ACTIONS).map((alarmActionArn) => ({ bind: () => ({ alarmActionArn }) }));
  for (const one of alarms) one.addAlarmAction(...actions);
  if (actions.length === 0) {
    Annotations.of(scope).addWarningV2(
      'pizarra:selfAlarmTopic',
      "Nobody is told of Pizarra's own failures. Set selfAlarmTopic, or add an SNS topic to notify.",
    );
  }
  return alarms;
}

function topicsOf({ selfAlarmTopic, notify = [] }: Told): (ITopic | string)[] {
  if (selfAlarmTopic) return [selfAlarmTopic];
  return notify.flatMap((channel) => ('topicArn' in channel ? channel : channel.type === 'sns' ? channel.topic : []));
}

/**
 * An alarm whose topic refuses it fails in silence. A topic admits CloudWatch until it is given a policy, as by
 * `enforceSSL`, and its key never does. This runs at synth, when the app has added its own statements.
 */
export function admitSelfAlarms(scope: Construct, props: Told): void {
  const stack = Stack.of(scope);
  const principals = [new ServicePrincipal('cloudwatch.amazonaws.com')];
  // By pattern, since the alarms depend on the topic.
  const alarms = stack.formatArn({
    service: 'cloudwatch',
    resource: 'alarm',
    resourceName: `*${OWN_ALARM_MARK}*`,
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
  for (const topic of new Set(topicsOf(props))) {
    if (typeof topic === 'string') continue;
    if (topic.node.children.some((child) => child instanceof TopicPolicy)) {
      const conditions = { ArnLike: { 'aws:SourceArn': alarms } };
      const resources = [topic.topicArn];
      topic.addToResourcePolicy(new PolicyStatement({ principals, actions: ['sns:Publish'], resources, conditions }));
    }
    const key = topic.masterKey;
    if (!key) continue;
    const conditions = { StringEquals: { 'aws:SourceAccount': stack.account } };
    const actions = ['kms:Decrypt', 'kms:GenerateDataKey*'];
    const use = new PolicyStatement({ principals, actions, resources: ['*'], conditions });
    if (key.addToResourcePolicy(use).statementAdded) continue;
    Annotations.of(scope).addWarningV2(
      'pizarra:selfAlarmKey',
      `The alarms on Pizarra's own failures reach ${topic.node.path} only if its key lets CloudWatch in, which ` +
        "alias/aws/sns never does. Check the key's policy, or set selfAlarmTopic to another topic.",
    );
  }
}
