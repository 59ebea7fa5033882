import * as z from 'zod';
import { type Action, type Done, required } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import { awsUndo, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import { clockTime, list } from '../../shared/rules/wording.ts';
import type { Table } from './client.ts';
import { isSameLane, laneName } from './lanes.ts';
import { nameOfRaise, type Raise, raiseSchema, unitsOf } from './raises.ts';
import {
  applyRaises,
  demandTakesChange,
  isSettled,
  readSettings,
  SETTINGS_TIMEOUT_MS,
  usableTable,
} from './settings.ts';
import { whyUnusable } from './status.ts';

/** DynamoDB takes so many decreases of a table or an index in a UTC day, and then one an hour. */
const FREE_DECREASES = 4;
const HOUR_MS = 3_600_000;

const parameters = z.object({ raises: z.array(raiseSchema) });

const swapped = ({ from, to }: { from: number; to: number }) => ({ from: to, to: from });

const reversed = (raise: Raise): Raise => ({
  ...raise,
  ...swapped(raise),
  ...(raise.maximum && { maximum: swapped(raise.maximum) }),
});

const stateAt = (raise: Raise, when: 'from' | 'to') => `${nameOfRaise(raise)} at ${unitsOf(raise, when)}`;

/** What limits the lane now, in the words of `stateAt`. */
function stateIn({ lanes, onDemand }: Table, { index, access }: Raise): string {
  const { limit, scaling } = lanes.find((lane) => isSameLane(lane, { index, access })) ?? {};
  if (!limit) return `no limit on ${laneName({ index, access })}`;
  const [to, setting] = scaling
    ? [scaling.min, 'bounds' as const]
    : [limit, onDemand ? ('cap' as const) : ('capacity' as const)];
  const maximum = scaling && { from: scaling.max, to: scaling.max };
  return stateAt({ index, access, setting, from: to, to, maximum }, 'to');
}

/** The raises that were made. Where the reply was lost, some calls may not have landed, and the table tells which. */
function raisesMade({ changed, parameters: planned }: Done, table: Table): Raise[] {
  const { raises } = parameters.parse(changed ?? planned);
  const landed = raises.filter((raise) => stateIn(table, raise) !== stateAt(raise, 'from'));
  return changed || landed.length === 0 ? raises : landed;
}

function demandDecreaseLeft({ lanes, decreasedAt }: Table, raise: Raise): void {
  const { decreasesToday = 0 } = lanes.find((lane) => isSameLane(lane, raise)) ?? {};
  const next = (decreasedAt?.get(raise.index)?.getTime() ?? 0) + HOUR_MS;
  demand(
    raise.setting !== 'capacity' || decreasesToday < FREE_DECREASES || next <= Date.now(),
    `DynamoDB has lowered the capacity for ${laneName(raise)} ${decreasesToday} times today, and now allows one decrease an hour. Ask again after ${clockTime(next)}.`,
  );
}

function sideEffectsOf({ onDemand, replicated }: Table, raises: readonly Raise[]): string[] {
  const effects = [
    'Requests beyond the lower limit are throttled again.',
    !onDemand && 'Lowering the capacity uses up a decrease: DynamoDB allows four in a UTC day, then one an hour.',
    raises.some(({ setting }) => setting === 'bounds') &&
      'Only the bounds are put back. Auto scaling lowers the capacity within them in its own time.',
    replicated && 'It is a global table, so the change can reach its other Regions.',
  ];
  return effects.filter((effect) => typeof effect === 'string');
}

export function undoRaise(target: Named, needs: Action['needs'], done: Done): Action {
  const label = `the table ${target.name}`;
  return awsUndo<z.infer<typeof parameters>, Table>(done, {
    needs,
    timeoutMs: SETTINGS_TIMEOUT_MS,
    parameters,

    async decide(signal) {
      const table = await usableTable(target, signal);
      const raises = raisesMade(done, table).map(reversed);
      demandTakesChange(target, table, raises);
      for (const raise of raises) {
        demandAsLeft(label, { before: stateAt(raise, 'to'), left: stateAt(raise, 'from'), now: stateIn(table, raise) });
        demandDecreaseLeft(table, raise);
      }
      const all = (when: 'from' | 'to') =>
        raises.map((raise) => `${laneName(raise)}: ${unitsOf(raise, when)}`).join('; ');
      return {
        summary: `In the DynamoDB table ${target.name}, lower ${list(raises.map((raise) => `${nameOfRaise(raise)} back to ${unitsOf(raise, 'to')}`))}`,
        target: table.arn ?? target.id,
        parameters: { raises },
        found: table,
        before: all('from'),
        after: all('to'),
        details: [],
        sideEffects: sideEffectsOf(table, raises),
      };
    },

    act: ({ raises }, { signal }, table) => applyRaises(target, raises, required(table, 'its table'), signal),

    async follow({ raises }, context) {
      const { handle, signal } = context;
      const table = await readSettings(target, signal);
      const unusable = whyUnusable(table.status);
      if (unusable) return { result: 'failed', detail: `The table ${target.name} ${unusable}.` };
      const stands = `The table ${target.name} is ${table.status}, with ${list(raises.map((raise) => stateIn(table, raise)))}`;
      const isBack = raises.every((raise) => stateIn(table, raise) === stateAt(raise, 'to'));
      const isAtRest = raises.every(({ setting }) => setting === 'bounds') || isSettled(table, raises);
      if (isBack && isAtRest) return { result: 'succeeded', detail: `${stands}.` };
      if (!isAtRest || isEarly(context)) return { result: 'running', handle };
      const why = handle ? 'something else changed it again' : 'a call did not land';
      return { result: 'failed', detail: `${stands}: ${why}.` };
    },
  });
}
