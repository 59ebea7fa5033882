import * as z from 'zod';
import { isRecent } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { noticeMissedRuns } from '../agents/missed-runs.ts';
import { executionStatus, startExecution } from '../executions.ts';
import { fileIncident } from '../filing/file-incident.ts';
import { unfiledChores } from '../filing/unfiled.ts';
import { resumeHandOver } from '../follow-ups/hand-over.ts';
import { tellAgain } from '../notices/tell-again.ts';
import type { Runtime } from '../runtime.ts';
import { closeIncident } from '../steps/close.ts';
import { looseEnds, openIncidents } from '../storage/partitions.ts';
import { catchUpTrackRecord } from '../track-record/catch-up.ts';
import { reopen } from './reopen.ts';
import { firingAlarmChores } from './sweep-alarms.ts';

const endedExecutionSchema = z.object({ detail: z.object({ name: z.string(), status: z.string() }) });
const NEVER_OPENED_MS = 600_000;
/** Of the sweeper's four minutes. */
const TELLING_MS = 60_000;
const COUNTING_MS = 30_000;

/** Finishes what is half done: for one execution that EventBridge says has ended, or else for every incident. */
export async function sweep(event: unknown, runtime: Runtime): Promise<void> {
  const ended = endedExecutionSchema.safeParse(event).data?.detail;
  if (ended) return finish(runtime, ended.name, ended.status);

  const failures: string[] = [];
  const run = async (chores: (() => Promise<unknown>)[]) => {
    for (const chore of chores) await chore().catch((error: unknown) => failures.push(messageOf(error)));
  };
  await run([
    ...(await openIncidents(runtime.control).list()).map((row) => () => sweepIncident(runtime, row.id, row.after)),
    () => tellAgain(runtime, TELLING_MS),
    () => noticeMissedRuns(runtime),
    ...firingAlarmChores(runtime),
  ]);
  await run((await looseEnds(runtime.control).list()).map((row) => () => reopen(runtime, row)));
  await run(await unfiledChores(runtime, fileIncident));
  await run([() => catchUpTrackRecord(runtime, COUNTING_MS)]);
  if (failures.length > 0)
    throw new Error(`The sweep left ${failures.length} things undone. The first: ${failures[0]}`);
}

async function sweepIncident(runtime: Runtime, id: string, after?: string): Promise<void> {
  const status = await executionStatus(runtime, id);
  if (status === 'RUNNING') return;
  const { state } = await runtime.boards.open(id);
  if (status || state.ending) return finish(runtime, id, status ?? 'lost');
  if (after && (await resumeHandOver(runtime, id, after))) return;
  if (state.opened) return startExecution(runtime, id);
  const abandoned = (at: string) => !isRecent(at, runtime.now(), NEVER_OPENED_MS);
  await openIncidents(runtime.control).update(id, (row) => (row && abandoned(row.at) ? null : undefined));
}

async function finish(runtime: Runtime, id: string, status: string): Promise<void> {
  const board = await runtime.boards.open(id);
  if (board.state.opened) await closeIncident(runtime, board, `The workflow's execution ended as ${status}.`);
}
