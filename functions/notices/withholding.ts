import { isHealthy, type NoticeKind } from '../../shared/incident/records.ts';
import { attemptsIn } from '../../shared/incident/told.ts';
import { urgencyOf } from '../../shared/incident/urgency.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import type { Destination } from './destinations.ts';
import { flapping } from './flapping.ts';
import { sameOutage, toldThrough } from './same-outage.ts';
import type { Verdict } from './verdict.ts';

/** Which of these channels need the notice. One is spared only by a receipt for another notice that says as much. */
export async function whoNeedsTelling(
  runtime: Runtime,
  board: Board,
  kind: NoticeKind,
  channels: readonly Destination[],
  earlier: readonly Board[],
): Promise<Verdict> {
  const { ending, follows, investigation, actionStarted, outcome, watching } = board.state;
  // Whoever may have had a notice of this incident, or of those that it follows up, gets the rest of the story.
  const notices = [
    ...attemptsIn(board).filter((one) => one.kind !== kind),
    ...earlier.flatMap((one) => attemptsIn(one)),
  ];
  const begun =
    notices.some(({ state }) => state === 'sent' || state === 'failed') ||
    earlier.some(({ state }) => state.actionStarted);
  if (begun || actionStarted || ending?.status === 'failed' || (ending && investigation?.guard)) return { channels };

  if (ending && isHealthy(ending.status)) {
    const withheld = follows
      ? `People are told through incident ${follows.incident}.`
      : 'Nobody had been paged, and nobody is needed.';
    return { channels: [], withheld };
  }
  // Someone has decided or taken over before the first notice went out.
  if (outcome?.by || channels.length === 0) return { channels };

  const leader = follows && (await runtime.boards.open(follows.incident));
  // The fix that mended the others has not mended this one, which is news of its own.
  if (watching && leader?.state.ending && isHealthy(leader.state.ending.status)) return { channels };

  const urgency = urgencyOf(kind, board, runtime.config);
  const own = leader ? await toldThrough(runtime, board, leader.id, channels, urgency) : { channels };
  if (own.withheld) return own;
  // That a fix has not worked is no flap.
  const calm = watching ? own : await flapping(runtime, board, leader ?? board, own.channels, urgency);
  if (calm.withheld || kind !== 'closed') return calm;
  return { ...calm, ...(await sameOutage(runtime, board, calm.channels, urgency)) };
}
