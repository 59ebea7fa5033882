import * as z from 'zod';
import { isRecent } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { noticeMissedRuns } from '../agents/missed-runs.ts';
import { executionStatus, startExecution } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import { closeIncident } from '../steps/close.ts';
import { looseEnds, openIncidents } from '../storage/partitions.ts';
import { askAgain, tieLooseEnds } from './loose-ends.ts';
import { firingAlarmChores } from './sweep-alarms.ts';

type Chore = () => Promise<unknown>;

const endedExecutionSchema = z.object({ detail: z.object({ name: z.string(), status: z.string() }) });
const NEVER_OPENED_MS = 600_000;
/** A channel that hangs takes seconds for each notice, and must not use up the sweeper's four minutes. */
const TELLING_MS = 60_000;

/** Finishes what is half done: for one execution that EventBridge says has ended, or else for every incident. */
export async function sweep(event: unknown, runtime: Runtime): Promise<void> {
  const ended = endedExecutionSchema.safeParse(event).data?.detail;
  if (ended) return finish(runtime, ended.name, ended.status);

  const [open, loose] = await Promise.all([openIncidents(runtime.control).list(), looseEnds(runtime.control).list()]);
  const telling = [
    ...open.map((row) => () => askAgain(runtime, row.id)),
    ...loose.toReversed().map((row) => () => tieLooseEnds(runtime, row)),
  ];
  const chores = [
    ...open.map((row) => () => sweepIncident(runtime, row.id)),
    () => noticeMissedRuns(runtime),
    ...firingAlarmChores(runtime),
  ];
  const failures: string[] = [];
  const run = (chore: Chore) => chore().catch((error: unknown) => failures.push(messageOf(error)));
  for (const chore of chores) await run(chore);

  // One at a time, as a notice that gets through can make the next needless. Once time is short, the rest go at once.
  const deadline = performance.now() + TELLING_MS;
  while (performance.now() < deadline) {
    const chore = telling.shift();
    if (!chore) break;
    await run(chore);
  }
  await Promise.all(telling.map(run));
  if (failures.length > 0)
    throw new Error(`The sweep left ${failures.length} things undone. The first: ${failures[0]}`);
}

async function sweepIncident(runtime: Runtime, id: string): Promise<void> {
  const status = await executionStatus(runtime, id);
  if (status === 'RUNNING') return;
  const { state } = await runtime.boards.open(id);
  if (status || state.ending) return finish(runtime, id, status ?? 'lost');
  if (state.opened) return startExecution(runtime, id);
  const abandoned = (at: string) => !isRecent(at, runtime.now(), NEVER_OPENED_MS);
  await openIncidents(runtime.control).update(id, (row) => (row && abandoned(row.at) ? null : undefined));
}

async function finish(runtime: Runtime, id: string, status: string): Promise<void> {
  const board = await runtime.boards.open(id);
  if (board.state.opened) await closeIncident(runtime, board, `The workflow's execution ended as ${status}.`);
}
