import {
  DescribeRuleCommand,
  DisableRuleCommand,
  EnableRuleCommand,
  EventBridgeClient,
  ListTargetsByRuleCommand,
} from '@aws-sdk/client-eventbridge';
import { GetScheduleCommand, SchedulerClient } from '@aws-sdk/client-scheduler';
import { actingOptions, perRegion, readingOptions } from '../../functions/aws/clients.ts';
import { isNamed } from '../../shared/errors.ts';
import type { ScheduleTarget } from './target.ts';
import type { Timing } from './timetable.ts';

const rulesIn = perRegion((region) => new EventBridgeClient(readingOptions(region)));
const actorIn = perRegion((region) => new EventBridgeClient(actingOptions(region)));
const schedulesIn = perRegion((region) => new SchedulerClient(readingOptions(region)));

/** A target's input is left out, as it may hold a secret. */
export interface Schedule extends Timing {
  readonly arn: string;
  readonly enabled: boolean;
  readonly targets: readonly string[];
  /** The service of AWS that made the rule, and alone may change it. */
  readonly managedBy?: string;
}

/** Gives nothing where there is no such rule or schedule. */
export async function describeSchedule(target: ScheduleTarget, signal: AbortSignal): Promise<Schedule | undefined> {
  try {
    return await (target.form === 'rule' ? readRule : readSchedule)(target, signal);
  } catch (error) {
    if (isNamed(error, 'ResourceNotFoundException')) return undefined;
    throw error;
  }
}

async function readRule({ name, region }: ScheduleTarget, abortSignal: AbortSignal): Promise<Schedule> {
  const rule = await rulesIn(region).send(new DescribeRuleCommand({ Name: name }), { abortSignal });
  if (!rule.ScheduleExpression)
    throw new Error(`The rule ${name} matches events, and has no schedule. Name one that has`);
  // A rule has at most five targets, so one page holds them.
  const { Targets = [] } = await rulesIn(region).send(new ListTargetsByRuleCommand({ Rule: name }), { abortSignal });
  return {
    arn: rule.Arn ?? name,
    expression: rule.ScheduleExpression,
    enabled: rule.State !== 'DISABLED',
    targets: Targets.flatMap(({ Arn }) => Arn ?? []),
    managedBy: rule.ManagedBy,
  };
}

async function readSchedule({ name, group, region }: ScheduleTarget, abortSignal: AbortSignal): Promise<Schedule> {
  const found = await schedulesIn(region).send(new GetScheduleCommand({ Name: name, GroupName: group }), {
    abortSignal,
  });
  const { Mode, MaximumWindowInMinutes = 0 } = found.FlexibleTimeWindow ?? {};
  return {
    arn: found.Arn ?? name,
    expression: found.ScheduleExpression ?? '',
    timeZone: found.ScheduleExpressionTimezone,
    windowMs: Mode === 'FLEXIBLE' ? MaximumWindowInMinutes * 60_000 : 0,
    start: found.StartDate?.getTime(),
    end: found.EndDate?.getTime(),
    changedAt: (found.LastModificationDate ?? found.CreationDate)?.getTime(),
    enabled: found.State !== 'DISABLED',
    targets: found.Target?.Arn ? [found.Target.Arn] : [],
  };
}

export async function enableRule({ name, region }: ScheduleTarget, abortSignal: AbortSignal) {
  await actorIn(region).send(new EnableRuleCommand({ Name: name }), { abortSignal });
}

export async function disableRule({ name, region }: ScheduleTarget, abortSignal: AbortSignal) {
  await actorIn(region).send(new DisableRuleCommand({ Name: name }), { abortSignal });
}
