import type { NewPlan } from '../../functions/actions/action.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import { list } from '../../shared/rules/wording.ts';
import { whole } from '../../shared/text.ts';
import type { Table } from './client.ts';
import { isSameLane, laneName } from './lanes.ts';
import { nameOfRaise, type Raise, type Shortage, unitsOf } from './raises.ts';

/** What the approver reads. */
export function wordsFor(
  { name }: Named,
  table: Table,
  shortages: readonly Shortage[],
  raises: readonly Raise[],
  max: number,
): Omit<NewPlan, 'target' | 'parameters'> {
  const all = (when: 'from' | 'to') => raises.map((raise) => `${laneName(raise)}: ${unitsOf(raise, when)}`).join('; ');
  const needs = shortages.map(({ demand, ...lane }) => {
    const beyond =
      demand > max ? ` That is over the configured limit of ${whole(max)}, so some throttling will go on.` : '';
    return `The ${laneName(lane)} need about ${whole(demand)} units a second, taking a throttled request as one unit.${beyond}`;
  });
  return {
    summary: `In the DynamoDB table ${name}, raise ${list(raises.map((raise) => `${nameOfRaise(raise)} to ${unitsOf(raise, 'to')}`))}`,
    before: all('from'),
    after: all('to'),
    details: [...needs, ...nextInLine(table, raises)],
    undo: canUndo(
      `Put back ${all('from')}.${table.onDemand ? '' : ' DynamoDB rations decreases, so that may have to wait an hour.'}`,
    ),
    sideEffects: sideEffectsOf(table, raises),
  };
}

/** More writes to the table are more writes to its indexes, which only then begin to throttle. */
function nextInLine({ lanes }: Table, raises: readonly Raise[]): string[] {
  const { to = 0 } = raises.find((raise) => isSameLane(raise, { access: 'write' })) ?? {};
  return lanes.flatMap(({ limit = Infinity, scaling, ...lane }) => {
    const most = scaling?.max ?? limit;
    const isNext = lane.index && lane.access === 'write' && most < to && !raises.some((one) => isSameLane(one, lane));
    return isNext ? `The ${laneName(lane)} stay limited to ${whole(most)} units, and may be throttled next.` : [];
  });
}

function sideEffectsOf({ onDemand, replicated, lanes }: Table, raises: readonly Raise[]): string[] {
  const raised = lanes.filter((lane) => raises.some((raise) => isSameLane(raise, lane)));
  const decreases = Math.max(...raised.map(({ decreasesToday = 0 }) => decreasesToday));
  const effects = [
    onDemand
      ? 'Each request is billed, so the cost can rise with the cap.'
      : 'Provisioned capacity costs money by the hour, whether it is used or not.',
    !onDemand &&
      `Lowering it again is rationed: four decreases in a UTC day, then one an hour. Today it has had ${decreases}.`,
    raises.some(({ setting }) => setting === 'bounds') &&
      'The higher minimum acts at once, and auto scaling stays above it until someone lowers it.',
    replicated && 'It is a global table, so the change and its cost can reach its other Regions.',
    'Pizarra does not lower it again unasked. A deployment of the stack may, so make the change there too.',
  ];
  return effects.filter((effect) => typeof effect === 'string');
}
