import * as z from 'zod';
import { type Action, type Actions, required } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import { named } from '../../shared/aws/names.ts';
import { hashOf } from '../../shared/hash.ts';
import { regionOfService } from '../../shared/resources/describe.ts';
import { onSchedule, type ScheduleTarget, scheduleTargetOf } from './target.ts';
import { dayAndTime } from './words.ts';

export const actions = {
  'schedule-enable': (_config, service) =>
    enableAction(required(scheduleTargetOf(service, regionOfService(service)), 'schedule.rule')),
} satisfies Actions;

function enableAction(target: ScheduleTarget): Action {
  const { name } = target;
  const read = onSchedule(target, 'events:DescribeRule', 'events:ListTargetsByRule');
  return awsAction({
    needs: { plan: { rights: [read] }, run: { rights: [read, onSchedule(target, 'events:EnableRule')] } },
    timeoutMs: 2 * 60_000,
    parameters: z.object({ expression: z.string(), targets: z.string() }),

    async decide(signal) {
      const [{ describeSchedule }, { timetableOf }] = await Promise.all([
        import('./client.ts'),
        import('./timetable.ts'),
      ]);
      const rule = await describeSchedule(target, signal);
      demand(rule, `The rule ${name} does not exist.`);
      demand(!rule.enabled, `The rule ${name} is already enabled.`);
      demand(!rule.managedBy, `The rule ${name} is managed by ${rule.managedBy}.`);
      demand(rule.targets.length > 0, `The rule ${name} has no target, so it would start nothing.`);
      const { nextDue, exact } = timetableOf(rule);
      const next = nextDue(Date.now());
      demand(next, `The rule ${name} would never be due again: it is ${rule.expression}.`);
      const starts = rule.targets.map((arn) => named(arn).name).join(', ');
      return {
        summary: `Enable the EventBridge rule ${name}`,
        target: rule.arn,
        parameters: { expression: rule.expression, targets: hashOf(rule.targets.toSorted()).slice(0, 16) },
        before: `disabled, with ${rule.expression} and the targets ${starts}`,
        after: 'enabled',
        details: [
          `The next run is due ${exact ? 'at' : 'by'} ${dayAndTime(next)}.`,
          'Only a run shows that the job is back. If that is later than Pizarra waits, the incident ends escalated, with the rule enabled.',
        ],
        undo: cannotUndo('Pizarra does not reverse it.'),
        sideEffects: [
          'A rule is disabled only by a person or a deployment, so someone may have meant it. Ask before you approve.',
          'Runs that it missed are not made up.',
        ],
      };
    },

    async act(_parameters, { signal }) {
      await (await import('./client.ts')).enableRule(target, signal);
      return { result: 'succeeded', detail: `The rule ${name} is enabled.` };
    },

    async follow(_parameters, context) {
      const rule = await (await import('./client.ts')).describeSchedule(target, context.signal);
      if (rule?.enabled) return { result: 'succeeded', detail: `The rule ${name} is enabled.` };
      return isEarly(context)
        ? { result: 'running' }
        : { result: 'failed', detail: `The rule ${name} is not enabled.` };
    },
  });
}
