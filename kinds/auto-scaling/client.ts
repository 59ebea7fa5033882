import {
  type Activity,
  AutoScalingClient,
  type AutoScalingGroup,
  DescribeAutoScalingGroupsCommand,
  DescribeInstanceRefreshesCommand,
  DescribeScalingActivitiesCommand,
  type DesiredConfiguration,
  type InstanceRefresh,
  RollbackInstanceRefreshCommand,
  SetDesiredCapacityCommand,
  StartInstanceRefreshCommand,
  TerminateInstanceInAutoScalingGroupCommand,
  UpdateAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';
import { actingOptions, perRegion, readingOptions } from '../../functions/aws/clients.ts';
import { type Named, readArn } from '../../shared/aws/names.ts';

export const readerIn = perRegion((region) => new AutoScalingClient(readingOptions(region)));
const actorIn = perRegion((region) => new AutoScalingClient(actingOptions(region)));

export const newestFirst = (a: { StartTime?: Date }, b: { StartTime?: Date }) =>
  (b.StartTime?.getTime() ?? Number.MAX_VALUE) - (a.StartTime?.getTime() ?? Number.MAX_VALUE);

export async function describeGroup(
  { name, region, account }: Named,
  abortSignal: AbortSignal,
): Promise<AutoScalingGroup> {
  const command = new DescribeAutoScalingGroupsCommand({ AutoScalingGroupNames: [name] });
  const [group] = (await readerIn(region).send(command, { abortSignal })).AutoScalingGroups ?? [];
  if (!group) throw new Error(`Auto Scaling did not find the group ${name}`);
  // Auto Scaling takes no ARN, so it answers with any namesake in the caller's own account.
  const owner = readArn(group.AutoScalingGroupARN)?.account;
  if (account && owner && owner !== account) throw new Error(`${name} is in the account ${account}, not in ${owner}`);
  return group;
}

/** The last hundred, newest first. */
export async function activitiesOf({ name, region }: Named, abortSignal: AbortSignal): Promise<Activity[]> {
  const command = new DescribeScalingActivitiesCommand({ AutoScalingGroupName: name, MaxRecords: 100 });
  return ((await readerIn(region).send(command, { abortSignal })).Activities ?? []).sort(newestFirst);
}

/** The last twenty, newest first. */
export async function refreshesOf({ name, region }: Named, abortSignal: AbortSignal): Promise<InstanceRefresh[]> {
  const command = new DescribeInstanceRefreshesCommand({ AutoScalingGroupName: name, MaxRecords: 20 });
  return ((await readerIn(region).send(command, { abortSignal })).InstanceRefreshes ?? []).sort(newestFirst);
}

export async function terminate({ region }: Named, InstanceId: string, abortSignal: AbortSignal): Promise<void> {
  const command = new TerminateInstanceInAutoScalingGroupCommand({ InstanceId, ShouldDecrementDesiredCapacity: false });
  await actorIn(region).send(command, { abortSignal });
}

export async function setCapacity({ name, region }: Named, size: number, abortSignal: AbortSignal): Promise<void> {
  const command = new SetDesiredCapacityCommand({ AutoScalingGroupName: name, DesiredCapacity: size });
  await actorIn(region).send(command, { abortSignal });
}

export async function setCapacityAndMaximum(
  { name, region }: Named,
  size: number,
  max: number,
  abortSignal: AbortSignal,
) {
  const input = { AutoScalingGroupName: name, DesiredCapacity: size, MaxSize: max };
  await actorIn(region).send(new UpdateAutoScalingGroupCommand(input), { abortSignal });
}

export async function rollBackRefresh({ name, region }: Named, abortSignal: AbortSignal): Promise<void> {
  await actorIn(region).send(new RollbackInstanceRefreshCommand({ AutoScalingGroupName: name }), { abortSignal });
}

/** Starts a new refresh with the settings of an earlier one, and gives its id. Auto Scaling refuses while one runs. */
export async function repeatRefresh({ name, region }: Named, earlier: InstanceRefresh, abortSignal: AbortSignal) {
  const { DesiredConfiguration, Preferences, Strategy } = earlier;
  const input = {
    AutoScalingGroupName: name,
    DesiredConfiguration: byIdAlone(DesiredConfiguration),
    Preferences,
    Strategy,
  };
  return (await actorIn(region).send(new StartInstanceRefreshCommand(input), { abortSignal })).InstanceRefreshId;
}

/** Auto Scaling describes a launch template by both its id and its name, but takes only one of them. */
function byIdAlone(desired: DesiredConfiguration = {}): DesiredConfiguration {
  const copy = structuredClone(desired);
  const { LaunchTemplateSpecification, Overrides = [] } = copy.MixedInstancesPolicy?.LaunchTemplate ?? {};
  const ofOverrides = Overrides.map((override) => override.LaunchTemplateSpecification);
  for (const template of [copy.LaunchTemplate, LaunchTemplateSpecification, ...ofOverrides]) {
    if (template?.LaunchTemplateId) template.LaunchTemplateName = undefined;
  }
  return copy;
}
