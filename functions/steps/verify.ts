import { provableAt } from '../../shared/evidence/across-kinds.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { member } from '../../shared/incident/board.ts';
import { drainingOf } from '../../shared/incident/draining.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { sentenceAbout } from '../../shared/incident/follow-up.ts';
import { healthAfterUndo, healthOf } from '../../shared/incident/health.ts';
import { evidenceIn, FIRST_ROUND, nextRound, startOfRound, verifyingSince } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { alertsInLightOf } from '../../shared/incident/silent-alarms.ts';
import { clip, plural, span } from '../../shared/text.ts';
import { nextFix } from '../follow-ups/next-fix.ts';
import { recordCrashedTools } from './record-evidence.ts';
import { CLOSE, end, endHealthy, type StepContext, WHATEVER_FIRED } from './step.ts';
import { timingOf } from './verify-timing.ts';

const WRITER = 'verify';

/** Judges one round of checks: goes round again, or ends the incident as fixed or as needing a person. */
export async function verify(context: StepContext): Promise<Route> {
  const { board, service, runtime, input } = context;
  const { round } = input;
  await recordCrashedTools(context);
  const now = runtime.now();
  const evidence = evidenceIn(board, round);
  const alerts = alertsInLightOf(board, evidence, verifyingSince(board) ?? now.toISOString());
  const measured = healthOf(evidenceIn(board, FIRST_ROUND), evidence, alerts);
  const health = board.state.proposal?.undoes
    ? healthAfterUndo(measured, evidenceIn(board, FIRST_ROUND), evidence)
    : measured;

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

  const { watching, proposal, actionEnded } = board.state;
  const startedAt = Date.parse(watching?.at ?? actionEnded?.at ?? '');
  const rounds = board.all('verification').length;
  // The rounds so far have taken at least their pauses, whatever a clock that was set back says.
  const elapsed = Math.max(now.getTime() - startedAt, (rounds - 1) * service.verify.every);
  const draining = drainingOf(board.all('evidence'), startedAt);
  const { limit, pause } = timingOf({ settings: service.verify, health, evidence, now, elapsed, rounds, draining });

  const { what, status } = whatWasDone(context);
  const passed = `${what}, and the checks then passed ${plural(streak, 'time')} in a row.`;
  const seenUpTo = elapsed < limit ? startOfRound(round) : WHATEVER_FIRED;
  if (streak >= service.verify.passes && (await endHealthy(context, WRITER, seenUpTo, status, passed))) return CLOSE;

  // Whoever approved is still there now, and would only be woken again to hear the same.
  const isTooLate = (item: Evidence) => Date.parse(provableAt(item, proposal?.type ?? '') ?? '') > startedAt + limit;
  const late = rounds === 1 && !health.passed && evidence.find(isTooLate);
  if (late) {
    const reason = `${what}, but only time can show that it worked, and that takes more than ${span(limit)}. ${late.summary}`;
    return end(context, WRITER, 'escalated', reason);
  }

  // A streak that has begun may finish, so that a pause of Pizarra's own is not blamed on the fix.
  if (health.unprovable || (streak === 0 && elapsed >= limit)) {
    const why = health.unprovable ? 'it cannot be verified' : `the checks did not pass within ${span(limit)}`;
    const reason = `${what}, but ${why}. ${[...waitingFor, draining.note ?? []].flat().join('; ')}`;
    // Where nothing could show a change, nothing calls for another fix either.
    const next = health.unprovable ? undefined : await nextFix(context);
    await board.writeIf(WRITER, (state) =>
      state.ending ? {} : { ...endingFields(state, now, 'escalated', reason), next },
    );
    return CLOSE;
  }
  return { next: 'verify', round: nextRound('verify', board), seconds: Math.ceil(pause / 1000) };
}

function whatWasDone({ board }: StepContext): { what: string; status: 'resolved' | 'recovered' } {
  const { watching, proposal, actionEnded } = board.state;
  if (watching?.fixedBy) return { what: `The fix of incident ${watching.fixedBy} ran`, status: 'resolved' };
  if (watching) return { what: 'The fault went away without any action', status: 'recovered' };
  const how = actionEnded?.result === 'unknown' ? 'was started, with an unknown outcome' : 'ran';
  return { what: `${proposal && sentenceAbout(proposal)} ${how}`, status: 'resolved' };
}
