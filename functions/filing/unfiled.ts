import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { isRecent } from '../../shared/clock.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { Partition } from '../storage/control.ts';

/** Longer than any call lives, so whoever left a mark this old has written all that they will. */
const LONGEST_CALL_MS = 900_000;

const markSchema = z.object({ incident: z.string(), at: z.string(), filedAtSeq: z.number().optional() });
const marks = ({ control }: Runtime) => new Partition(control, 'closed#unfiled', markSchema);

/**
 * Runs `work`, which writes to an incident that may have closed and then files it. If the call is cut off between the
 * two, the mark that it leaves has the sweeper file the incident.
 */
export async function whileMarkedUnfiled<Result>(
  runtime: Runtime,
  board: Board,
  work: () => Promise<Result>,
): Promise<Result> {
  const key = randomUUID();
  await marks(runtime).put(key, { incident: board.id, at: runtime.now().toISOString() });
  const result = await work();
  await marks(runtime).delete(key);
  return result;
}

/** One chore for each mark. A young one stays, as its call may have yet to write. */
export async function unfiledChores(runtime: Runtime, file: (runtime: Runtime, board: Board) => Promise<void>) {
  return [...(await marks(runtime).all())].map(([key, mark]) => async () => {
    const isOld = !isRecent(mark.at, runtime.now(), LONGEST_CALL_MS);
    const board = await runtime.boards.open(mark.incident);
    const { seq } = board.head;
    if (seq === mark.filedAtSeq && !isOld) return;
    await file(runtime, board);
    await marks(runtime).update(key, (row) => row && (isOld ? null : { ...row, filedAtSeq: seq }));
  });
}
