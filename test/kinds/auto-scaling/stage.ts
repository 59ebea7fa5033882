import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { minutesAgo } from '../../functions/aws/harness.ts';
import { amendStatuses, IMAGE } from '../ec2/stage.ts';
import { addTargetGroup, replyTo, xmlOf } from '../load-balancer/stage.ts';

const ofGroup = (input) => [`autoScalingGroup:id:autoScalingGroupName/${input.AutoScalingGroupName}`];

export const INSTANCE_ROLE = 'arn:aws:iam::123456789012:role/web';

/** Auto Scaling checks that whoever starts a refresh could launch from its template. */
function toLaunch(input) {
  const ec2 = (resource) => `arn:aws:ec2:us-east-1:123456789012:${resource}`;
  const template = ec2(`launch-template/${input['DesiredConfiguration.LaunchTemplate.LaunchTemplateId']}`);
  return [
    { action: 'ec2:RunInstances', resource: ec2('instance/*'), context: { 'ec2:LaunchTemplate': template } },
    { action: 'ec2:CreateTags', resource: ec2('instance/*'), context: { 'ec2:CreateAction': 'RunInstances' } },
    { action: 'iam:PassRole', resource: INSTANCE_ROLE, context: { 'iam:PassedToService': 'ec2.amazonaws.com' } },
  ];
}

/** For `useAws`. An instance's id does not say which group it is in, so the newest staged group is taken. */
export const RESOURCES = {
  'autoscaling:SetDesiredCapacity': ofGroup,
  'autoscaling:UpdateAutoScalingGroup': ofGroup,
  'autoscaling:RollbackInstanceRefresh': ofGroup,
  'autoscaling:StartInstanceRefresh': (input) => [...ofGroup(input), ...toLaunch(input)],
  'autoscaling:TerminateInstanceInAutoScalingGroup': () => ofGroup({ AutoScalingGroupName: newest }),
};
let newest = '';

/** The `StatusMessage` of a launch that failed, less its last sentence. */
export const LAUNCH_FAILURES = {
  capacity:
    'We currently do not have sufficient t3.small capacity in the Availability Zone you requested (us-east-1a).',
  quota: 'You have requested more vCPU capacity than your current vCPU limit of 32 allows for the instance bucket.',
  image: "The image id '[ami-0abc1234]' does not exist.",
  key: "The key pair 'deploy' does not exist.",
  addresses:
    "There are not enough free addresses in subnet 'subnet-0a1b' to satisfy the requested number of instances.",
  permission: 'You are not authorized to perform this operation.',
};

/**
 * A group behind a target group, as the CDK makes one by default, launched two days ago from version 1 of its template.
 * moto holds the group and its instances. Activities, refreshes and what each instance runs are laid over that.
 */
export async function addGroup(aws, endpoint, { size = 3, max = 6, type = 't3.small', ...more } = {}) {
  const client = new AutoScaling({ endpoint });
  const [statuses, targets] = [amendStatuses(aws, endpoint), await addTargetGroup(aws, endpoint)];
  const name = aws.fresh('web');
  newest = name;
  const group = { AutoScalingGroupName: name };
  const LaunchTemplateData = { ImageId: IMAGE, InstanceType: type, UserData: btoa('PASSWORD=in-user-data') };
  const made = await statuses.ec2.createLaunchTemplate({ LaunchTemplateName: name, LaunchTemplateData });
  const template = (version) => ({ LaunchTemplateId: made.LaunchTemplate.LaunchTemplateId, Version: String(version) });
  await client.createAutoScalingGroup({
    ...{ ...group, MinSize: 0, MaxSize: max, DesiredCapacity: size, LaunchTemplate: template(1) },
    ...{ AvailabilityZones: ['us-east-1a'], TargetGroupARNs: [targets.arn], ...more },
  });
  const describe = async () =>
    (await client.describeAutoScalingGroups({ AutoScalingGroupNames: [name] })).AutoScalingGroups[0];
  const members = async () => (await describe()).Instances.map(({ InstanceId }) => InstanceId);

  const [activities, refreshes, versions] = [[], [], new Map()];
  const createdAt = new Map([['1', minutesAgo(2880)]]);
  /** Fields that are laid over moto's group. */
  const laid = {};
  const record = (StartTime, fields) =>
    activities.push({
      ...group,
      StartTime,
      EndTime: new Date(+StartTime + 30_000),
      StatusCode: 'Successful',
      ...fields,
    });
  const launched = (id, at) => record(at, { Description: `Launching a new EC2 instance: ${id}` });
  function bring(ids, version, at) {
    createdAt.set(String(version), at);
    for (const id of ids) {
      versions.set(id, String(version));
      launched(id, new Date(+at + 10_000));
    }
  }
  const ids = await members();
  for (const id of ids) launched(id, minutesAgo(2880));

  aws.answer('autoscaling:DescribeAutoScalingGroups', async (input, forward) => {
    if (input['AutoScalingGroupNames.member.1'] !== name) return forward();
    const seen = await describe();
    const Instances = seen.Instances.map((one) => ({
      ...one,
      LaunchTemplate: { ...one.LaunchTemplate, Version: versions.get(one.InstanceId) ?? '1' },
    }));
    return replyTo('DescribeAutoScalingGroups', { AutoScalingGroups: [{ ...seen, Instances, ...laid }] });
  });
  aws.answer('autoscaling:DescribeScalingActivities', () =>
    replyTo('DescribeScalingActivities', { Activities: activities }),
  );
  aws.answer('autoscaling:DescribeInstanceRefreshes', () =>
    replyTo('DescribeInstanceRefreshes', { InstanceRefreshes: refreshes }),
  );
  aws.answer('autoscaling:RollbackInstanceRefresh', () => {
    refreshes[0].Status = 'RollbackInProgress';
    return replyTo('RollbackInstanceRefresh', { InstanceRefreshId: refreshes[0].InstanceRefreshId });
  });
  aws.answer('autoscaling:StartInstanceRefresh', (input) => {
    const DesiredConfiguration = { LaunchTemplate: template(input['DesiredConfiguration.LaunchTemplate.Version']) };
    const InstanceRefreshId = aws.fresh('refresh');
    refreshes.unshift({ InstanceRefreshId, Status: 'Pending', StartTime: new Date(), DesiredConfiguration });
    return replyTo('StartInstanceRefresh', { InstanceRefreshId });
  });
  aws.answer('ec2:DescribeLaunchTemplateVersions', async (_input, forward) =>
    (await forward()).replace(/<item>.*?<versionNumber>.*?<\/item>/gs, (item) => {
      const at = createdAt.get(/<versionNumber>(\d+)/.exec(item)[1]);
      return item.replace(/<createTime>[^<]*<\/createTime>/, xmlOf({ createTime: at }));
    }),
  );
  const newVersion = async (data) => {
    const { LaunchTemplateId } = template(1);
    const input = { LaunchTemplateId, LaunchTemplateData: { ...LaunchTemplateData, ...data } };
    return (await statuses.ec2.createLaunchTemplateVersion(input)).LaunchTemplateVersion.VersionNumber;
  };

  return {
    ...{ ...statuses, ...targets, client, name, ids, members, describe, laid, launched, refreshes, template },
    service: { runsOn: { autoScalingGroup: name }, loadBalancer: targets.loadBalancer },
    scaleTo: (DesiredCapacity) => client.setDesiredCapacity({ ...group, DesiredCapacity }),
    suspend: (...ScalingProcesses) => client.suspendProcesses({ ...group, ScalingProcesses }),

    /** The group wants one more instance than it has, and cannot launch it. */
    failLaunches(message, times = [minutesAgo(5), minutesAgo(2)]) {
      laid.DesiredCapacity = size + 1;
      const StatusMessage = `${message} Launching EC2 instance failed.`;
      const Description = `Launching a new EC2 instance.  Status Reason: ${StatusMessage}`;
      for (const at of times) record(at, { StatusCode: 'Failed', StatusMessage, Description });
    },

    /** An instance that the group ended at each of these times, three minutes after launching it. */
    replaceAt(times, why = 'an ELB system health check failure') {
      for (const at of times) {
        const id = `i-${(+at).toString(16)}`;
        launched(id, new Date(at - 180_000));
        const Cause = `At ${at.toISOString()} an instance was taken out of service in response to ${why}.`;
        record(at, { Description: `Terminating EC2 instance: ${id}`, Cause });
      }
    },

    /** An instance refresh to a new version, which has reached these instances. */
    async refresh(reached, { at = minutesAgo(7), ...fields } = {}) {
      const version = await newVersion();
      bring(reached, version, at);
      const DesiredConfiguration = { LaunchTemplate: template(version) };
      const InstanceRefreshId = aws.fresh('refresh');
      refreshes.unshift({ InstanceRefreshId, Status: 'InProgress', StartTime: at, DesiredConfiguration, ...fields });
      if (fields.Status === 'Successful') await client.updateAutoScalingGroup({ ...group, ...DesiredConfiguration });
    },

    /** CloudFormation's rolling update: a new version on the group itself, which has reached these instances. */
    async rollOut(reached, { at = minutesAgo(7), ...data } = {}) {
      const version = await newVersion(data);
      bring(reached, version, at);
      await client.updateAutoScalingGroup({ ...group, LaunchTemplate: template(version) });
    },
  };
}
