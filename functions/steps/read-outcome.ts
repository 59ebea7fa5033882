import type { IncidentState } from '../../shared/incident/board.ts';
import { heirOf } from '../../shared/incident/chain.ts';
import { expiryFields } from '../../shared/incident/endings.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { nextRound } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { awaitRoute, recheckIsDue } from '../../shared/incident/waiting.ts';
import type { Board } from '../storage/boards.ts';
import { fixItWaitedFor, joinFollowers } from './followers.ts';
import { withdrawIfOutdated } from './outdated-proposal.ts';
import { CLOSE, end, type StepContext } from './step.ts';

const WRITER = 'read_outcome';
const FOLLOWERS_A_SECOND = 3;
const LONGEST_SPREAD_SECONDS = 60;

/** After any waking, follows whatever the log says. The callback itself carries nothing. */
export async function readOutcome(context: StepContext): Promise<Route> {
  const { board, service, runtime } = context;
  const now = runtime.now();
  await board.writeIf(WRITER, (state) => expiryFields(state, now) ?? {});
  await withdrawIfOutdated(runtime, board, WRITER);
  const { ending, outcome, follows, watching } = board.state;
  if (ending) return CLOSE;
  if (watching) return { next: 'verify', round: nextRound('verify', board), seconds: 0 };

  const leader = follows && (await runtime.boards.open(follows.incident));
  const heir = leader && heirOf(leader.state);
  if (follows && heir) return followHeir(context, { ...follows, incident: heir });
  if (leader?.state.ending) return followLeader(context, leader);
  if (leader && !leader.state.opened)
    return end(context, WRITER, 'escalated', `Incident ${leader.id}, which it followed, has been lost.`);
  if (outcome || recheckIsDue(board, now)) return { next: 'recheck', round: nextRound('recheck', board) };
  return awaitRoute(board, service, now);
}

/** The leader's fix did not end its trouble, and a follow-up has that now. The fix may still have mended this service. */
async function followHeir(context: StepContext, follows: NonNullable<IncidentState['follows']>): Promise<Route> {
  const { board, runtime } = context;
  const heir = await runtime.boards.open(follows.incident);
  if (!heir.state.opened) return awaitRoute(board, context.service, runtime.now());
  await joinFollowers(context, WRITER, heir);
  await board.writeIf(WRITER, (state) => (state.ending || state.follows?.incident === heir.id ? {} : { follows }));
  return { next: 'recheck', round: nextRound('recheck', board) };
}

/** A fix for one service proves nothing about the next, so each follower is verified on its own checks. */
async function followLeader(context: StepContext, leader: Board): Promise<Route> {
  const { board, runtime } = context;
  const { ending, actionEnded } = leader.state;
  if (!ending) throw new Error(`Incident ${leader.id} has not ended.`);
  const fixed = actionEnded?.result === 'succeeded' || actionEnded?.result === 'unknown';
  if (!fixed && !isHealthy(ending.status)) {
    const status = ending.status === 'rejected' || ending.status === 'expired' ? ending.status : 'escalated';
    return end(context, WRITER, status, `It followed incident ${leader.id}. ${ending.reason}`);
  }
  // A database that has only just been restarted must not get every service's requests at the same moment.
  const place = leader.all('follower').findIndex(({ id }) => id === board.id);
  const seconds = Math.min(Math.floor(Math.max(place, 0) / FOLLOWERS_A_SECOND), LONGEST_SPREAD_SECONDS);
  const at = new Date(runtime.now().getTime() + seconds * 1000).toISOString();
  const fix = fixed ? { since: actionEnded.at, fixedBy: leader.id } : await fixItWaitedFor(context);
  const watching = { since: ending.at, at, ...fix };
  await board.writeIf(WRITER, (state) => (state.watching ? {} : { watching }));
  return { next: 'verify', round: nextRound('verify', board), seconds };
}
