import { allFinished } from '../../shared/batches.ts';
import type { Table } from '../storage/insert-only.ts';
import { tallyOf } from './outages.ts';
import { changedMinutes, countedIncidents, keyOfMinute, MINUTE_MS, periods } from './partitions.ts';
import { Tally } from './tally.ts';

/**
 * The lengths of the periods that have a tally, in minutes: from one minute to half a year. Each is made of a few of
 * the length before it. So a window is the incidents of its first minute, and a few periods of each length:
 *
 *   since                                                          now
 *     |..|-|-|-|----|----|----------------|----------------------------|
 */
const LENGTHS = [1, 8, 64, 256, 1024, 4096, 16_384, 65_536, 262_144];
const LAST_MINUTE = 9_999_999_999;
const MINUTES_A_STEP = 100;

/** The counts of all the chains that began at `since` or later. It takes the same reads however many there are. */
export async function tallySince(control: Table, since: Date): Promise<Tally> {
  const firstWhole = (length: number) => Math.ceil(since.getTime() / MINUTE_MS / length) * length;
  const [tally, tallies] = await Promise.all([
    tallyOfIncidents(control, since.getTime(), firstWhole(1) * MINUTE_MS),
    Promise.all(
      LENGTHS.map((length, level) => {
        const longer = LENGTHS[level + 1];
        return talliesIn(control, length, firstWhole(length), longer ? firstWhole(longer) : LAST_MINUTE);
      }),
    ),
  ]);
  return tally.merge(tallies.flat());
}

/**
 * Adds up again the periods in which an incident has changed, the shortest first. Nothing is ever added to a stored
 * total, so a repeat cannot count twice, and the marks go last, so a crash loses nothing. Returns whether that was all.
 */
export async function addUpChanges(control: Table): Promise<boolean> {
  const changed = await changedMinutes(control).list({ limit: MINUTES_A_STEP });
  for (const [level, length] of LENGTHS.entries()) {
    const starts = new Set(changed.map(({ minute }) => minute - (minute % length)));
    await allFinished([...starts].map((start) => addUp(control, start, length, LENGTHS[level - 1])));
  }
  await allFinished(
    changed.map(({ minute, mark }) =>
      changedMinutes(control).update(keyOfMinute(minute), (row) => (row?.mark === mark ? null : undefined)),
    ),
  );
  return changed.length < MINUTES_A_STEP;
}

async function addUp(control: Table, start: number, length: number, shorter: number | undefined): Promise<void> {
  const tally = shorter
    ? new Tally().merge(await talliesIn(control, shorter, start, start + length))
    : await tallyOfIncidents(control, start * MINUTE_MS, (start + length) * MINUTE_MS);
  // Another caller may have read later and written first.
  await periods(control, length).update(keyOfMinute(start), (stored) =>
    stored && stored.entries >= tally.entries ? undefined : tally.stored(),
  );
}

/** Here and below, the end is left out. */
async function talliesIn(control: Table, length: number, start: number, end: number) {
  if (start === end) return [];
  return [...(await periods(control, length).between(keyOfMinute(start), keyOfMinute(end - 1))).values()];
}

async function tallyOfIncidents(control: Table, startMs: number, endMs: number): Promise<Tally> {
  // A key goes on after its time, so it sorts after that time alone.
  const found = await countedIncidents(control).between(new Date(startMs).toISOString(), new Date(endMs).toISOString());
  return tallyOf(found.values());
}
