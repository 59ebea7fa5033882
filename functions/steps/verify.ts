import { type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import { member } from '../../shared/incident/board.ts';
import { healthOf } from '../../shared/incident/health.ts';
import { evidenceIn, FIRST_ROUND, nextRound, startOfRound } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { clip, plural, span } from '../../shared/text.ts';
import { recordCrashedTools } from './record-evidence.ts';
import { CLOSE, end, endHealthy, type StepContext, WHATEVER_FIRED } from './step.ts';

const WRITER = 'verify';
const LONGEST_PAUSE_MS = 120_000;
const LONGEST_ALARM_WAIT_MS = 2 * 3_600_000;
// An execution fails at 25,000 history events. These rounds take about 13,500, and a day's wait for approval 6,000.
const QUICK_ROUNDS = 100;
const SPREAD_ROUNDS = 200;

/** Judges one round of checks: goes round again, or ends the incident as fixed or as needing a person. */
export async function verify(context: StepContext): Promise<Route> {
  const { board, service, runtime, input } = context;
  const { round } = input;
  await recordCrashedTools(context);
  const now = runtime.now();
  const evidence = evidenceIn(board, round);
  const health = healthOf(evidenceIn(board, FIRST_ROUND), evidence, board.all('alert'));

  const field = `verification:${round}` as const;
  await board.writeIf(WRITER, (state) => {
    if (state[field]) return {};
    const streak = health.passed ? (board.all('verification').at(-1)?.streak ?? 0) + 1 : 0;
    const waitingFor = health.waitingFor.slice(0, 10).map((line) => clip(line, 300));
    const needed = service.verify.passes;
    return member('verification', round, {
      round,
      at: now.toISOString(),
      passed: health.passed,
      streak,
      needed,
      waitingFor,
    });
  });
  const { streak = 0, waitingFor = [] } = board.state[field] ?? {};

  const { watching, actionEnded } = board.state;
  const sinceStart = now.getTime() - Date.parse(watching?.at ?? actionEnded?.at ?? '');
  // The rounds so far have taken at least their pauses, whatever a clock that was set back says.
  const elapsed = Math.max(sinceStart, (board.all('verification').length - 1) * service.verify.every);
  const alarmWindow = longestAlarmWindow(evidence);
  const lookBack = health.onlyAlarmsWait ? Math.min(health.lookBackMs, LONGEST_ALARM_WAIT_MS) : 0;
  // An alarm or a query that needs its whole window still needs a moment after it.
  const { within } = service.verify;
  const limit = Math.max(
    within,
    alarmWindow && alarmWindow + LONGEST_PAUSE_MS,
    lookBack + Math.min(within, LONGEST_PAUSE_MS),
  );

  const { what, status } = whatWasDone(context);
  const passed = `${what}, and the checks then passed ${plural(streak, 'time')} in a row.`;
  const seenUpTo = elapsed < limit ? startOfRound(round) : WHATEVER_FIRED;
  if (streak >= service.verify.passes && (await endHealthy(context, WRITER, seenUpTo, status, passed))) return CLOSE;

  // A streak that has begun may finish, so that a pause of Pizarra's own is not blamed on the fix.
  if (health.unprovable || (streak === 0 && elapsed >= limit)) {
    const why = health.unprovable ? 'it cannot be verified' : `the checks did not pass within ${span(limit)}`;
    return end(context, WRITER, 'escalated', `${what}, but ${why}. ${waitingFor.join('; ')}`);
  }
  // Every round is billed. While only time can help they thin out.
  const untilAlarmsCan = health.onlyAlarmsWait
    ? Math.min(Math.max(alarmWindow, lookBack) - elapsed, LONGEST_PAUSE_MS)
    : 0;
  const pause = Math.max(
    service.verify.every,
    board.all('verification').length > QUICK_ROUNDS ? limit / SPREAD_ROUNDS : 0,
    ...(health.passed ? [] : [untilAlarmsCan, Math.min(elapsed / 10, LONGEST_PAUSE_MS)]),
  );
  return { next: 'verify', round: nextRound('verify', board), seconds: Math.ceil(pause / 1000) };
}

/** An alarm cannot clear before it has had a whole evaluation window of good data. */
function longestAlarmWindow(evidence: readonly Evidence[]): number {
  const windows = ofKind(evidence, 'alarm')
    .filter((alarm) => !alarm.ok && !alarm.data.suppressed)
    .map((alarm) => Math.min(alarm.data.windowSeconds * 1000, LONGEST_ALARM_WAIT_MS));
  return Math.max(0, ...windows);
}

function whatWasDone({ board }: StepContext): { what: string; status: 'resolved' | 'recovered' } {
  const { watching, proposal, actionEnded } = board.state;
  if (watching?.fixedBy) return { what: `The fix of incident ${watching.fixedBy} ran`, status: 'resolved' };
  if (watching) return { what: 'The fault went away without any action', status: 'recovered' };
  const how = actionEnded?.result === 'unknown' ? 'was started, with an unknown outcome' : 'ran';
  return { what: `${proposal?.action} ${how}`, status: 'resolved' };
}
