import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { Instance, InstanceType, LaunchTemplate, MachineImage, Vpc } from 'aws-cdk-lib/aws-ec2';
import { NetworkLoadBalancer } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/index.ts';
import { arn, deploy, inVpc, newStack } from '../../infra/deployed.ts';

const machineIn = (vpc) => ({
  vpc,
  instanceType: new InstanceType('t3.small'),
  machineImage: MachineImage.latestAmazonLinux2023(),
});

it('takes the objects, stays out of the VPC, and may change only what its actions name', () => {
  const stack = newStack();
  const vpc = new Vpc(stack, 'Vpc');
  const group = new AutoScalingGroup(stack, 'Group', machineIn(vpc));
  const listener = new NetworkLoadBalancer(stack, 'Front', { vpc }).addListener('Tcp', { port: 80 });
  const responder = new IncidentResponder(stack, 'Responder');
  responder.watch('web', {
    runsOn: group,
    loadBalancer: listener.addTargets('Web', { port: 80, targets: [group] }),
    actions: { replace: { type: 'asg-replace-instance' }, grow: { type: 'asg-add-capacity' } },
  });
  responder.watch('old', {
    runsOn: AutoScalingGroup.fromAutoScalingGroupName(stack, 'Old', 'old'),
    actions: { grow: { type: 'asg-add-capacity', max: 8 }, back: { type: 'asg-rollback-refresh' } },
  });
  responder.watch('box', {
    runsOn: new Instance(stack, 'Box', machineIn(vpc)),
    actions: { fix: { type: 'ec2-reboot' } },
  });
  responder.watch('seen', {
    mode: 'observe',
    runsOn: { instance: 'i-0a1b2c3d' },
    actions: { fix: { type: 'ec2-reboot' } },
  });

  const deployed = deploy(stack);
  const { web, old, box } = deployed.config.services;
  expect([old.runsOn, box.runsOn]).toEqual([{ autoScalingGroup: 'old' }, { instance: '<Box>' }]);
  expect([web.loadBalancer.targetGroup, inVpc(deployed)]).toEqual([expect.stringMatching(/^targetgroup\//), []]);
  const changes = Object.keys(deployed.functions).flatMap((name) =>
    deployed
      .grantsOf(name)
      .filter(({ action }) => /^(autoscaling|ec2|elasticloadbalancing):(?!Describe)/.test(action))
      .map(({ action, resource }) => `${name} ${action.split(':')[1]} ${resource}`),
  );
  const on = (name) => arn('autoscaling', `autoScalingGroup:*:autoScalingGroupName/${name}`);
  expect(changes.sort()).toEqual([
    `remediate RebootInstances ${arn('ec2', 'instance/<Box>')}`,
    `remediate RollbackInstanceRefresh ${on('old')}`,
    `remediate SetDesiredCapacity ${on(web.runsOn.autoScalingGroup)}`,
    `remediate SetDesiredCapacity ${on('old')}`,
    `remediate StartInstanceRefresh ${on('old')}`,
    `remediate StartInstances ${arn('ec2', 'instance/<Box>')}`,
    `remediate TerminateInstanceInAutoScalingGroup ${on(web.runsOn.autoScalingGroup)}`,
    `remediate UpdateAutoScalingGroup ${on('old')}`,
  ]);
});

it("lets the undo of a rollback launch only from the template that it names, with that template's role", () => {
  const stack = newStack();
  const { launchTemplateId: launchTemplate } = new LaunchTemplate(stack, 'Template');
  const role = 'arn:aws:iam::111122223333:role/web';
  new IncidentResponder(stack, 'Responder').watch('web', {
    runsOn: { autoScalingGroup: 'web' },
    actions: { back: { type: 'asg-rollback-refresh', launchTemplate, roles: [role] } },
  });
  const deployed = deploy(stack);
  const grants = deployed.grantsOf('remediate');
  expect(JSON.stringify(grants.filter(({ action }) => action === 'ec2:RunInstances'))).toContain(
    'launch-template/<Template>',
  );
  expect(deployed.whoMay('iam:PassRole', role)).toEqual(['remediate']);
});
