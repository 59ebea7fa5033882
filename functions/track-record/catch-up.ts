import type { Runtime } from '../runtime.ts';
import { backfill } from './backfill.ts';
import { addUpChanges } from './periods.ts';

/** Brings the tallies up to date, step by step, and starts no step after `forMs`. Returns whether they are. */
export async function catchUpTrackRecord(runtime: Runtime, forMs: number): Promise<boolean> {
  const deadline = performance.now() + forMs;
  do {
    const backfilled = await backfill(runtime);
    if ((await addUpChanges(runtime.control)) && backfilled) return true;
  } while (performance.now() < deadline);
  return false;
}
