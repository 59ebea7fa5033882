import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { Service } from '../../shared/config/service.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { list } from '../../shared/rules/wording.ts';
import { plural } from '../../shared/text.ts';
import { faultIn } from '../ec2/faults.ts';
import { isFailing, isHealthy } from '../load-balancer/health.ts';
import type { Member } from './evidence.ts';
import {
  demandLaunchesWork,
  type Fleet,
  followGrowth,
  GROWTH_TIMEOUT_MS,
  newVersionEffects,
  READ_FLEET,
  readFleet,
} from './growth.ts';
import { describeSize, inWords, isInService, isSuspended, isUnderWay, mayBeBooting, troubleOf } from './health.ts';
import { onGroup } from './target.ts';

/** The one instance at fault, and those that will carry its load. */
function theBadOne({ group, targets }: Fleet): { bad: Member; others: Member[] } {
  const isBooting = (member: Member) => mayBeBooting(member, group, new Date()) && troubleOf(member, targets);
  const serving = group.instances.filter((member) => isInService(member) && !isBooting(member));
  const failing = serving.filter((member) => troubleOf(member, targets));
  const [bad] = failing;
  demand(bad, `No instance in service in ${group.name} is unhealthy now. The group may have replaced it by itself.`);
  demand(
    failing.length === 1,
    `${list(failing.map(({ id }) => id))} are unhealthy together, and replacing one would not mend what they share.`,
  );
  const statesOf = ({ id }: Member) => targets.filter((target) => target.id === id);
  const takesLoad = (member: Member) => statesOf(member).every(({ state }) => state !== 'initial');
  const others = serving.filter((member) => member !== bad && takesLoad(member));
  if (others.length > 0) return { bad, others };
  // With no other to compare it with, only EC2 can tell a fault of the machine from one of the service.
  const alone = `${bad.id} is the only instance that serves`;
  demand(faultIn(bad.status), `${alone}, and its status checks pass, so the fault may lie in the service itself.`);
  demand(!statesOf(bad).some(isHealthy), `${alone}, and it still answers. Add an instance first.`);
  return { bad, others };
}

export function replaceInstanceAction(target: Named, service: Service): Action {
  const { name } = target;
  return awsAction({
    needs: {
      plan: { rights: READ_FLEET },
      run: { rights: [...READ_FLEET, onGroup(target, 'autoscaling:TerminateInstanceInAutoScalingGroup')] },
    },
    timeoutMs: GROWTH_TIMEOUT_MS,
    parameters: z.object({ instance: z.string() }),

    async decide(signal) {
      const fleet = await readFleet(target, service, signal);
      const { group, targets, unseen } = fleet;
      demand(!unseen, `Not enough of ${name} was seen to end an instance safely. ${unseen}`);
      const { status } = group.refresh ?? {};
      demand(!isUnderWay(status), `An instance refresh is replacing the instances of ${name} (${inWords(status)}).`);
      const { bad, others } = theBadOne(fleet);
      // The call itself would ignore the protection.
      demand(!bad.protected, `${bad.id} is protected from scale-in, so it may hold work that must not be lost.`);
      demand(!isSuspended(group, 'Terminate'), `${name} has its Terminate process suspended.`);
      demandLaunchesWork(group);
      return {
        summary: `Replace the instance ${bad.id} of the Auto Scaling group ${name}`,
        target: fleet.arn,
        parameters: { instance: bad.id },
        before: `${bad.id} ${troubleOf(bad, targets)}`,
        after: `${bad.id} is terminated, and a new instance is in service`,
        details: [describeSize(group)],
        undo: cannotUndo('A terminated instance cannot be brought back.'),
        sideEffects: [
          `${bad.id} is terminated for good, with its logs and whatever else is only on its own disks.`,
          others.length > 0
            ? `Until the new one is ready, the load falls on ${plural(others.length, 'other instance')}.`
            : 'It is the only instance, so nothing serves until the new one is ready.',
          ...newVersionEffects(group),
        ],
      };
    },

    vet({ instance }, { evidence }) {
      const members = ofKind(evidence, 'auto-scaling').flatMap(({ data }) => data.instances);
      const targets = ofKind(evidence, 'targets').flatMap(({ data }) => data.targets);
      demand(
        members.some((member) => member.id === instance && troubleOf(member)) ||
          targets.some((one) => one.id === instance && isFailing(one)),
        `${instance} is unhealthy now, but the incident's evidence does not blame it.`,
      );
    },

    async act({ instance }, { signal }) {
      await (await import('./client.ts')).terminate(target, instance, signal);
      return { result: 'running', handle: 'accepted' };
    },

    async follow({ instance }, context) {
      const fleet = await readFleet(target, service, context.signal);
      const { instances, desired } = fleet.group;
      if (!instances.some((member) => member.id === instance && isInService(member))) {
        return followGrowth(fleet, desired, context);
      }
      if (isEarly(context)) return { result: 'running', handle: context.handle };
      return { result: 'failed', detail: `${instance} is still in service, so the call did not land.` };
    },
  });
}
