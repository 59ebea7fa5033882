import * as z from 'zod';
import { allFinished, groupBy } from '../../shared/batches.ts';
import { fileIncident } from '../filing/file-incident.ts';
import type { Runtime } from '../runtime.ts';
import { Partition } from '../storage/control.ts';
import { countIncident, markChanged } from './count-incident.ts';
import { backfillProgress, countedIncidents, keyOfIncident } from './partitions.ts';

const INCIDENTS_A_STEP = 25;

/** The list of all closed incidents, as version 0.1 named it. Its summaries have no `after`, not even a null. */
const CLOSED_LIST = 'closed##';
const closedSchema = z.object({
  id: z.string(),
  service: z.string(),
  openedAt: z.string(),
  after: z.string().nullish(),
});

/**
 * Files again some more of the incidents that closed before there was a track record, newest first. Their notes are
 * only on their blackboards, so each of those is read this once. Returns whether that was all.
 */
export async function backfill(runtime: Runtime): Promise<boolean> {
  const { control, config } = runtime;
  // A local command can read with no configuration, and filing needs one. It counts, and leaves the rest for later.
  const pass = Object.keys(config.services).length > 0 ? 'filing' : 'counting';
  const progress = backfillProgress(control);
  const { before, done } = (await progress.get(pass)) ?? {};
  if (done) return true;

  const page = await new Partition(control, CLOSED_LIST, closedSchema).list({ before, limit: INCIDENTS_A_STEP });
  await allFinished(
    [...groupBy(page, ({ service }) => service).values()].map(async (ofOneService) => {
      // In turn, since filing an incident also looks at the others of its service.
      for (const closed of ofOneService)
        await takeUp(runtime, closed, pass === 'filing' ? fileIncident : countIncident);
    }),
  );
  const next = { before: page.at(-1)?.id, done: page.length < INCIDENTS_A_STEP };
  const stands = await progress.update(pass, (row) => (!row?.done && row?.before === before ? next : undefined));
  return stands?.done ?? false;
}

async function takeUp(runtime: Runtime, closed: z.infer<typeof closedSchema>, take: typeof fileIncident) {
  const { id, openedAt, after } = closed;
  // Only a version with a track record opens follow-ups.
  if (after) return;
  const counted = after === null && (await countedIncidents(runtime.control).get(keyOfIncident(openedAt, id)));
  // An earlier step may have died between the facts and their mark.
  if (counted) return markChanged(runtime.control, counted);
  await take(runtime, await runtime.boards.unread(id).refresh());
}
