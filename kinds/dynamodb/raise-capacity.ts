import * as z from 'zod';
import { type Action, type Progress, type RunContext, required } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import { list } from '../../shared/rules/wording.ts';
import { whole } from '../../shared/text.ts';
import { whyNotMoreCapacity } from './explain.ts';
import { isSameLane } from './lanes.ts';
import { wordsFor } from './raise-plan.ts';
import {
  nameOfRaise,
  type Raise,
  raiseFor,
  raiseSchema,
  type Shortage,
  shortageSchema,
  shortagesIn,
  unitsOf,
} from './raises.ts';
import { onTable, READ_BOUNDS, toSetBounds } from './rights.ts';
import {
  applyRaises,
  demandTakesChange,
  isSettled,
  readSettings,
  SETTINGS_TIMEOUT_MS,
  usableTable,
} from './settings.ts';
import { whyUnusable } from './status.ts';
import { undoRaise } from './undo-raise.ts';

const parameters = z.object({ shortages: z.array(shortageSchema), raises: z.array(raiseSchema) });

type Config = ActionConfigOf<'dynamodb-raise-capacity'>;

export function raiseCapacityAction(target: Named, config: Config): Action {
  const { max } = config;
  const reads = [onTable(target, 'dynamodb:DescribeTable'), READ_BOUNDS];

  const needs = {
    plan: { rights: reads },
    run: { rights: [...reads, onTable(target, 'dynamodb:UpdateTable'), ...toSetBounds(target)] },
  };
  return awsAction({
    needs,
    timeoutMs: SETTINGS_TIMEOUT_MS,
    parameters,

    async decide(signal, { evidence = [], approved }) {
      const shortages = approved?.shortages ?? shortagesOf(target, config, evidence);
      const table = await usableTable(target, signal);
      const raises = shortages.map((shortage) => raiseFor(shortage, table, max));
      demandTakesChange(target, table, raises);
      const words = wordsFor(target, table, shortages, raises, max);
      return { ...words, target: table.arn ?? target.id, parameters: { shortages, raises }, found: table };
    },

    act: ({ raises }, { signal }, table) => applyRaises(target, raises, required(table, 'its table'), signal),
    follow: ({ raises }, context) => follow(target, raises, context),
    reverse: (done) => undoRaise(target, needs, done),
  });
}

/** What the evidence shows to be short. Once approved, they are taken from the plan, as the metrics will have moved. */
function shortagesOf({ name }: Named, { dependency, max }: Config, evidence: readonly Evidence[]): Shortage[] {
  const state = ofKind(evidence, 'dynamodb').find(({ subject }) => subject === dependency)?.data;
  const why = whyNotMoreCapacity(state);
  demand(!why && state, `${why}.`);
  const shortages = shortagesIn(state, max);
  demand(
    shortages.length > 0,
    `What ${name} throttles is already at or over the configured limit of ${whole(max)} units.`,
  );
  return shortages;
}

async function follow(
  target: Named,
  raises: readonly Raise[],
  context: RunContext & { handle?: string },
): Promise<Progress> {
  const table = await readSettings(target, context.signal);
  const unusable = whyUnusable(table.status);
  if (unusable) return { result: 'failed', detail: `The table ${target.name} ${unusable}.` };
  const running = { result: 'running', handle: context.handle } as const;
  const laneOf = (raise: Raise) => table.lanes.find((lane) => isSameLane(lane, raise));
  const pending = raises.filter((raise) => (laneOf(raise)?.limit ?? 0) < raise.to);
  if (pending.length === 0 && isSettled(table, raises)) {
    const now = raises.map((raise) => `${nameOfRaise(raise)} at ${unitsOf(raise, 'to')}`);
    return { result: 'succeeded', detail: `The table ${target.name} is ${table.status}, with ${list(now)}.` };
  }
  if (!isSettled(table, raises) || isEarly(context)) return running;

  const lost = pending.filter((raise) => (laneOf(raise)?.scaling?.min ?? 0) < raise.to);
  if (lost.length > 0) {
    const why = context.handle ? 'something else changed it again' : 'the call did not land';
    return {
      result: 'failed',
      detail: `${target.name} does not show the change to ${list(lost.map(nameOfRaise))}: ${why}.`,
    };
  }
  // Verification shows whether auto scaling does its part.
  const set = list(pending.map(nameOfRaise));
  return { result: 'succeeded', detail: `${target.name} has ${set}, but its capacity has yet to follow.` };
}
