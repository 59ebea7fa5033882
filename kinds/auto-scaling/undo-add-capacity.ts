import type { AutoScalingGroup } from '@aws-sdk/client-auto-scaling';
import * as z from 'zod';
import type { Action, Done } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import { awsUndo, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import { plural } from '../../shared/text.ts';
import { describeWanted, GROWTH_TIMEOUT_MS } from './growth.ts';

/** The plan, with what its start found laid over it. `max` is the maximum that the group had then. */
const doneSchema = z.object({
  from: z.number(),
  to: z.number(),
  raisesMaximum: z.boolean(),
  max: z.number().optional(),
});

const servingIn = ({ Instances = [] }: AutoScalingGroup) =>
  Instances.filter(({ LifecycleState = '' }) => /^(InService|Pending)/.test(LifecycleState));

const protectedIn = (group: AutoScalingGroup) => servingIn(group).filter((one) => one.ProtectedFromScaleIn).length;

export function undoAddCapacity(target: Named, needs: Action['needs'], done: Done): Action {
  const { name } = target;
  return awsUndo(done, {
    needs,
    timeoutMs: GROWTH_TIMEOUT_MS,
    // `max` is null where the action did not raise it.
    parameters: z.object({ from: z.number(), to: z.number(), max: z.number().nullable() }),

    async decide(signal) {
      const added = doneSchema.parse({ ...done.parameters, ...done.changed });
      const { from: to, to: from } = added;
      const group = await (await import('./client.ts')).describeGroup(target, signal);
      const { DesiredCapacity = 0, MinSize = 0, MaxSize = 0, SuspendedProcesses = [] } = group;
      // A plan raises the maximum only of a group that had reached it.
      const max = added.max ?? (added.raisesMaximum ? to : MaxSize);
      const [before, left] = [describeWanted(to, max), describeWanted(from, Math.max(max, from))];
      demand(!group.Status, `${name} is being deleted.`);
      demandAsLeft(name, { before, left, now: describeWanted(DesiredCapacity, MaxSize) });
      demand(MinSize <= to, changedSince(name, `Its minimum is now ${MinSize}, so it cannot go back to ${to}.`));
      demand(
        !SuspendedProcesses.some(({ ProcessName }) => ProcessName === 'Terminate'),
        `${name} has its Terminate process suspended, so no instance would leave.`,
      );
      const kept = protectedIn(group);
      return {
        summary: `Scale the Auto Scaling group ${name} back from ${from} to ${plural(to, 'instance')}${max < from ? ', lowering its maximum' : ''}`,
        target: group.AutoScalingGroupARN ?? target.id,
        parameters: { from, to, max: max < from ? max : null },
        before: left,
        after: before,
        details: kept > 0 ? [`Protected from scale-in, and so kept: ${plural(kept, 'instance')}.`] : [],
        sideEffects: [
          `The group terminates up to ${plural(from - to, 'instance')} for good, with whatever is only on their disks.`,
          'Its termination policy chooses which, so they may not be the ones that were added.',
          to === 0 ? 'No instance is left, so the service stops serving.' : 'Those that are left take all of the load.',
          'A scaling policy or a scheduled action may raise the size again.',
        ],
      };
    },

    async act({ to, max }, { signal }) {
      const client = await import('./client.ts');
      await (max === null
        ? client.setCapacity(target, to, signal)
        : client.setCapacityAndMaximum(target, to, max, signal));
      return { result: 'running', handle: 'accepted' };
    },

    async follow({ to }, context) {
      const { handle, signal } = context;
      const group = await (await import('./client.ts')).describeGroup(target, signal);
      const { DesiredCapacity: desired = 0 } = group;
      const wants = `${name} wants ${plural(desired, 'instance')}`;
      const serving = servingIn(group).length;
      if (desired <= to && serving <= Math.max(to, protectedIn(group))) {
        return {
          result: 'succeeded',
          detail: `${wants}, and has ${serving}${serving > to ? ', all protected from scale-in' : ''}.`,
        };
      }
      if (desired <= to || isEarly(context)) return { result: 'running', handle };
      const why = handle ? 'something else, such as a scaling policy, raised it again' : 'the call did not land';
      return { result: 'failed', detail: `${wants}, not ${to}: ${why}.` };
    },
  });
}
