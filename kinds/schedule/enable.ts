import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Action, Done, Progress, RunContext } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { awsUndo, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import { named } from '../../shared/aws/names.ts';
import { hashOf } from '../../shared/hash.ts';
import type { Schedule } from './client.ts';
import { onSchedule, type ScheduleTarget } from './target.ts';
import { dayAndTime } from './words.ts';

const parameters = z.object({ expression: z.string(), targets: z.string() });

const settingsOf = ({ expression, targets }: Schedule) => ({
  expression,
  targets: hashOf(targets.toSorted()).slice(0, 16),
});
const stateOf = ({ enabled }: Schedule) => (enabled ? 'enabled' : 'disabled');
const startedBy = ({ targets }: Schedule) => targets.map((arn) => named(arn).name).join(', ') || 'none';

export function enableAction(target: ScheduleTarget): Action {
  const { name } = target;
  const read = onSchedule(target, 'events:DescribeRule', 'events:ListTargetsByRule');
  const needs = {
    plan: { rights: [read] },
    run: { rights: [read, onSchedule(target, 'events:EnableRule', 'events:DisableRule')] },
  };
  return awsAction({
    needs,
    ...switching(target, 'enabled'),
    reverse: (done) => undoEnable(target, needs, done),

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
      return {
        summary: `Enable the EventBridge rule ${name}`,
        target: rule.arn,
        parameters: settingsOf(rule),
        before: `disabled, with ${rule.expression} and the targets ${startedBy(rule)}`,
        after: 'enabled',
        details: [
          `The next run is due ${exact ? 'at' : 'by'} ${dayAndTime(next)}.`,
          'Only a run shows that the job is back. If that is later than Pizarra waits, the incident ends escalated, with the rule enabled.',
        ],
        undo: canUndo('Disable the rule again. Runs that it started meanwhile are not taken back.'),
        sideEffects: [
          'A rule is disabled only by a person or a deployment, so someone may have meant it. Ask before you approve.',
          'Runs that it missed are not made up.',
        ],
      };
    },
  });
}

function undoEnable(target: ScheduleTarget, needs: Action['needs'], done: Done): Action {
  const label = `the rule ${target.name}`;
  return awsUndo(done, {
    needs,
    ...switching(target, 'disabled'),

    async decide(signal) {
      const rule = await (await import('./client.ts')).describeSchedule(target, signal);
      demand(rule, `The rule ${target.name} no longer exists.`);
      demandAsLeft(label, { before: 'disabled', left: 'enabled', now: stateOf(rule) });
      const settings = settingsOf(rule);
      const now = `${rule.expression} and the targets ${startedBy(rule)}`;
      demand(isDeepStrictEqual(settings, parameters.parse(done.parameters)), changedSince(label, `It now has ${now}.`));
      return {
        summary: `Disable the EventBridge rule ${target.name} again`,
        target: rule.arn,
        parameters: settings,
        before: `enabled, with ${now}`,
        after: 'disabled',
        details: [],
        sideEffects: ['The job does not run until someone enables the rule. A run that has begun goes on.'],
      };
    },
  });
}

/** The steps that enabling a rule and disabling it have in common. */
function switching(target: ScheduleTarget, state: 'enabled' | 'disabled') {
  const succeeded: Progress = { result: 'succeeded', detail: `The rule ${target.name} is ${state}.` };
  return {
    timeoutMs: 2 * 60_000,
    parameters,

    async act(_parameters: unknown, { signal }: RunContext) {
      const { enableRule, disableRule } = await import('./client.ts');
      await (state === 'enabled' ? enableRule : disableRule)(target, signal);
      return succeeded;
    },

    async follow(_parameters: unknown, context: RunContext): Promise<Progress> {
      const rule = await (await import('./client.ts')).describeSchedule(target, context.signal);
      if (rule && stateOf(rule) === state) return succeeded;
      return isEarly(context)
        ? { result: 'running' }
        : { result: 'failed', detail: `The rule ${target.name} is not ${state}.` };
    },
  };
}
