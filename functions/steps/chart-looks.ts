// Verification asks only whether things are well now. To draw the recovery, the metrics that the first round read are
// read again from the start of the incident. No verdict rests on these looks.
import { findService } from '../../shared/config/config.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { evidenceIn, FIRST_ROUND, verifyingSince } from '../../shared/incident/rounds.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { isChartRound } from '../../shared/metrics/later.ts';
import type { Probe } from '../probes/probe.ts';
import { type ProbeResult, runProbes } from '../probes/run-probes.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** CloudWatch has no new point sooner. */
const SHORTEST_PAUSE_MS = 60_000;

export async function chartLooks(board: Board, runtime: Runtime, probes: readonly Probe[]): Promise<ProbeResult[]> {
  const drawn = ofKind(evidenceIn(board, FIRST_ROUND), 'metrics').filter(({ data }) => data.series.length > 0);
  const wanted = probes.filter(({ key }) => drawn.some(({ probe }) => `${probe}:`.startsWith(`${key}:`)));
  if (wanted.length === 0 || !isDue(board, runtime)) return [];
  const since = new Date(openingOf(board).since);
  const looks = await runProbes(wanted, { since, now: runtime.now(), purpose: 'recheck' });
  return looks.filter(({ status, data }) => status !== 'failed' && data?.kind === 'metrics');
}

/** Each metric read is billed, so they are read in a round that may be the last, and otherwise after about 1, 4 and 16 minutes. */
function isDue(board: Board, runtime: Runtime): boolean {
  const passes = findService(runtime.config, openingOf(board).service)?.verify.passes ?? 1;
  const streak = board.all('verification').at(-1)?.streak ?? 0;
  if (streak > 0 && streak === passes - 1) return true;

  const now = runtime.now().getTime();
  const began = Date.parse(verifyingSince(board) ?? '');
  const last = board.all('evidence').findLast(({ round }) => isChartRound(round));
  const pause = now - (last ? Date.parse(last.at) : began);
  // Where one pass is enough, any round may be the last.
  if (passes === 1) return !last || pause >= SHORTEST_PAUSE_MS;
  return pause >= Math.max(SHORTEST_PAUSE_MS, (now - began) * 0.75);
}
