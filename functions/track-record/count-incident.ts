import { randomUUID } from 'node:crypto';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import type { Table } from '../storage/insert-only.ts';
import { type Facts, factsOf } from './facts.ts';
import { changedMinutes, countedIncidents, keyOfIncident, keyOfMinute, MINUTE_MS } from './partitions.ts';

/**
 * Puts an ended incident into the track record, or brings it up to date there. It can be repeated, and with a board
 * that is behind. It touches no total, so the incidents of a storm do not compete.
 */
export async function countIncident({ control, boards }: Runtime, board: Board): Promise<void> {
  const { opened, ending } = board.state;
  if (!opened || !ending) return;
  const first = opened.chain ? (await boards.open(opened.chain)).state.opened : undefined;
  const facts = factsOf(board, new Date((first ?? opened).at).toISOString());
  await countedIncidents(control).update(
    keyOfIncident(facts.beganAt, facts.id),
    (stored) => (stored && stored.seq >= facts.seq ? undefined : facts),
    { likelyNew: true },
  );
  // Second, so that whoever sees the mark also sees the facts. Always, as an earlier call may have died in between.
  await markChanged(control, facts);
}

export async function markChanged(control: Table, { beganAt }: Facts): Promise<void> {
  const minute = Math.floor(Date.parse(beganAt) / MINUTE_MS);
  await changedMinutes(control).put(keyOfMinute(minute), { minute, mark: randomUUID() });
}
