import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { NOTHING_CHANGED } from '../../functions/actions/aws-undo.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import type { Service } from '../../shared/config/service.ts';
import { plural } from '../../shared/text.ts';
import type { Group } from './evidence.ts';
import {
  demandLaunchesWork,
  describeWanted,
  followGrowth,
  GROWTH_TIMEOUT_MS,
  newVersionEffects,
  READ_FLEET,
  readFleet,
} from './growth.ts';
import { describeSize } from './health.ts';
import { onGroup } from './target.ts';
import { undoAddCapacity } from './undo-add-capacity.ts';

type Config = ActionConfigOf<'asg-add-capacity'>;

const stepSchema = z.object({ from: z.number(), to: z.number(), raisesMaximum: z.boolean() });
type Step = z.infer<typeof stepSchema>;

/** The handle where the group had reached the approved size before the action began. */
const THERE_ALREADY = 'there-already';

function nextStep({ name, desired: from, max: ceiling }: Group, { by, max }: Config): Step {
  const wants = `${name} already wants ${plural(from, 'instance')}`;
  demand(max === undefined || from < max, `${wants}, and the action's max is ${max}.`);
  const raisesMaximum = from >= ceiling;
  demand(!raisesMaximum || max, `${wants}, which is its maximum. Give the action a higher max to let it raise that.`);
  return { from, to: Math.min(from + by, max ?? Infinity, raisesMaximum ? Infinity : ceiling), raisesMaximum };
}

/** A scaling policy may add instances while the approval waits. The approved size then stands, and is not added to. */
function approvedStep({ name, desired, max: ceiling }: Group, { max = Infinity }: Config, step: Step): Step {
  const { from, to, raisesMaximum } = step;
  demand(desired >= from, `${name} has been scaled in since the proposal, from ${from} to ${desired}.`);
  demand(to <= max, `The action's max is now ${max}.`);
  demand(ceiling >= (raisesMaximum ? from : to), `The maximum of ${name} has been lowered to ${ceiling}.`);
  return step;
}

export function addCapacityAction(target: Named, service: Service, config: Config): Action {
  const { name } = target;
  const calls = ['autoscaling:SetDesiredCapacity', ...(config.max ? ['autoscaling:UpdateAutoScalingGroup'] : [])];
  const needs = { plan: { rights: READ_FLEET }, run: { rights: [...READ_FLEET, onGroup(target, ...calls)] } };
  return awsAction<Step, Group>({
    needs,
    timeoutMs: GROWTH_TIMEOUT_MS,
    parameters: stepSchema,
    reverse: (done) => undoAddCapacity(target, needs, done),

    async decide(signal, { approved }) {
      const { arn, group, countsInstances } = await readFleet(target, service, signal);
      demand(countsInstances, `${name} counts its size in weights, vCPUs or memory, and not in instances.`);
      demandLaunchesWork(group);
      const step = approved ? approvedStep(group, config, approved) : nextStep(group, config);
      const { from, to, raisesMaximum } = step;
      return {
        summary: `Scale the Auto Scaling group ${name} from ${from} to ${plural(to, 'instance')}${raisesMaximum ? ', raising its maximum' : ''}`,
        target: arn,
        parameters: step,
        found: group,
        before: describeWanted(from, group.max),
        after: describeWanted(to, Math.max(group.max, to)),
        details: [describeSize(group)],
        undo: canUndo(
          `Scale back to the size that it has at the start, now ${describeWanted(from, group.max)}. That terminates instances.`,
        ),
        sideEffects: [
          'Each added instance costs money and opens its own connections to the dependencies.',
          'Pizarra does not scale back in unasked. A scaling policy or a scheduled action may undo this at any time.',
          ...(raisesMaximum
            ? ['The higher maximum stays until an undo, a person or a change to the stack sets it back.']
            : []),
          ...newVersionEffects(group),
        ],
      };
    },

    async act({ to, raisesMaximum }, { signal }, group) {
      const client = await import('./client.ts');
      const { desired = 0, max = 0 } = group ?? {};
      // Setting it now would take instances away.
      if (desired >= to) return { result: 'running', handle: THERE_ALREADY, changed: NOTHING_CHANGED };
      await (raisesMaximum && max < to
        ? client.setCapacityAndMaximum(target, to, to, signal)
        : client.setCapacity(target, to, signal));
      return { result: 'running', handle: 'accepted', changed: { from: desired, max } };
    },

    async follow({ to }, context) {
      const { handle, signal } = context;
      const fleet = await readFleet(target, service, signal);
      const { desired } = fleet.group;
      if (desired < to) {
        if (isEarly(context)) return { result: 'running', handle };
        const why = handle ? 'something else, such as a scaling policy, lowered it again' : 'the call did not land';
        return { result: 'failed', detail: `${name} wants ${plural(desired, 'instance')}, not ${to}: ${why}.` };
      }
      const progress = followGrowth(fleet, to, context);
      if (handle !== THERE_ALREADY || progress.result === 'running') return progress;
      return { ...progress, detail: `The group had grown by itself, so nothing was changed. ${progress.detail}` };
    },
  });
}
