import type { Progress } from '../../functions/actions/action.ts';
import { demand } from '../../functions/actions/aws-action.ts';
import { reasonOf, wasTurnedDown } from '../../functions/aws/errors.ts';
import type { Named } from '../../shared/aws/names.ts';
import { list } from '../../shared/rules/wording.ts';
import type { Table } from './client.ts';
import { isSameLane } from './lanes.ts';
import { nameOfRaise, type Raise } from './raises.ts';
import { whyUnusable } from './status.ts';

// Reading and changing a table's limits, for a raise and for its undo.

export const SETTINGS_TIMEOUT_MS = 30 * 60_000;

export async function readSettings(target: Named, signal: AbortSignal): Promise<Table> {
  const table = await (await import('./client.ts')).describeTable(target, signal);
  if (table.onDemand || table.lanes.length === 0) return table;
  return { ...table, lanes: await (await import('./scaling.ts')).withScaling(target, table.lanes, signal) };
}

export function isSettled({ status, indexes }: Table, raises: readonly Raise[]): boolean {
  const touched = indexes.filter(({ name }) => raises.some(({ index }) => index === name));
  return status !== 'UPDATING' && touched.every((index) => index.status !== 'UPDATING');
}

export async function usableTable(target: Named, signal: AbortSignal): Promise<Table> {
  const table = await readSettings(target, signal);
  const unusable = whyUnusable(table.status);
  demand(!unusable, `The table ${target.name} ${unusable}.`);
  return table;
}

export function demandTakesChange({ name }: Named, table: Table, raises: readonly Raise[]): void {
  // Auto scaling keeps a busy table UPDATING, and takes new bounds all the same.
  demand(
    raises.every(({ setting }) => setting === 'bounds') || isSettled(table, raises),
    `The table ${name} is UPDATING, and takes no other change until it is ACTIVE.`,
  );
}

/** One call sets every capacity or cap. Auto scaling takes one call for each of its targets, and none is retried. */
export async function applyRaises(
  target: Named,
  raises: readonly Raise[],
  { lanes, onDemand }: Table,
  signal: AbortSignal,
): Promise<Progress> {
  const direct = raises.filter(({ maximum }) => !maximum);
  if (direct.length > 0) {
    const { setLimits } = await import('./client.ts');
    // DynamoDB takes reads and writes together, so the other of the two is sent as it stands.
    const limits = lanes
      .filter(({ index }) => direct.some((raise) => raise.index === index))
      .map((lane) => ({ ...lane, limit: direct.find((raise) => isSameLane(raise, lane))?.to ?? lane.limit }));
    await setLimits(target, limits, onDemand, signal);
  }
  const done = [...direct];
  for (const raise of raises) {
    if (!raise.maximum) continue;
    try {
      await (await import('./scaling.ts')).setBounds(target, raise, raise.to, raise.maximum.to, signal);
    } catch (error) {
      // A refusal would say that nothing was changed.
      if (done.length === 0 || !wasTurnedDown(error)) throw error;
      const detail = `It ${raise.to > raise.from ? 'raised' : 'lowered'} ${list(done.map(nameOfRaise))}, but AWS turned down ${nameOfRaise(raise)}: ${reasonOf(error)}`;
      return { result: 'failed', detail, changed: { raises: done } };
    }
    done.push(raise);
  }
  return { result: 'running', handle: 'accepted', changed: { raises: done } };
}
