import { type IncidentState, member } from '../../shared/incident/board.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { alarmsHaveCleared, healthOf } from '../../shared/incident/health.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { evidenceIn, FIRST_ROUND, nextRound, startOfRound } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { alertsInLightOf } from '../../shared/incident/silent-alarms.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { awaitRoute, PROMPT_LOOKS } from '../../shared/incident/waiting.ts';
import { objectionToPick } from '../../shared/rules/runbook.ts';
import { applyRules, logsShowFailures } from './diagnose.ts';
import { fixItWaitedFor } from './followers.ts';
import { recordCrashedTools } from './record-evidence.ts';
import { CLOSE, end, endHealthy, type StepContext, WHATEVER_FIRED } from './step.ts';

const WRITER = 'recheck';
const LONGEST_METRIC_PAUSE_MS = 60_000;

/** Looks again after an approval, or after the alarms have cleared, and acts only if the cause still holds. */
export async function recheck(context: StepContext): Promise<Route> {
  const { board, service, runtime, input } = context;
  const { round } = input;
  await recordCrashedTools(context);
  const { diagnosis, watching, actionStarted } = board.state;
  if (!diagnosis) throw new Error('A recheck ran before there was a diagnosis.');
  if (watching) return { next: 'verify', round: nextRound('verify', board), seconds: 0 };
  // An execution that had to start over must not take what its own action mended for a recovery.
  if (actionStarted) return { next: 'remediate' };

  if (board.state.proposal?.chosenBy) return recheckChoice(context, board.state.proposal, diagnosis);

  const evidence = evidenceIn(board, round);
  const alerts = alertsInLightOf(board, evidence, openingOf(board).at);
  const again = applyRules(context, evidence);
  const first = evidenceIn(board, FIRST_ROUND);
  const health = healthOf(first, evidence, alerts);
  // A question can uncover a cause that the rules never saw a sign of. Seeing none again does not undo it.
  const neverShown = diagnosis.by === 'model' && health.unprovable && applyRules(context, first).cause === 'no-fault';
  const causeHolds = stillHolds(diagnosis, again, neverShown);
  const cleared = alarmsHaveCleared(alerts, evidence);
  // An average over minutes can come back after its alert has cleared, and nothing is sent when it does.
  const pause = Math.max(service.verify.every, Math.min(health.lookBackMs, LONGEST_METRIC_PAUSE_MS));
  const metricsLag = causeHolds && cleared && health.onlyAlarmsLag;
  // Nor is anything sent when an alarm's data has been clean for long enough.
  const againAt = metricsLag ? new Date(runtime.now().getTime() + pause).toISOString() : health.alarmsDueAt;
  await record(context, { causeHolds, summary: again.summary, againAt });

  if (health.passed && !logsShowFailures(context, evidence) && (!causeHolds || cleared)) {
    if (await fixItWaitedFor(context)) return watchAlarms(context);
    const reason = await howItRecovered(context);
    const seenUpTo = board.all('recheck').length < PROMPT_LOOKS ? startOfRound(round) : WHATEVER_FIRED;
    const ended = await endHealthy(context, WRITER, seenUpTo, 'recovered', reason);
    return ended ? CLOSE : { next: 'recheck', round: nextRound('recheck', board) };
  }
  if (!causeHolds && health.onlyAlarmsLag) return watchAlarms(context);

  if (!wasApprovedBefore(context)) return awaitRoute(board, service, runtime.now());
  if (causeHolds) return { next: 'remediate' };
  if (health.alarmsDueAt) return watchAlarms(context);
  const reason = `The approved action did not run, as a new look no longer shows ${diagnosis.cause}. ${again.summary}`;
  return end(context, WRITER, 'escalated', reason);
}

/** A pick or an undo rests on the person's choice, whatever the rules make of the new look, unless that shows a danger. */
async function recheckChoice(context: StepContext, { action, undoes }: Proposal, diagnosis: Diagnosis): Promise<Route> {
  const { board, service, runtime, input } = context;
  const evidence = evidenceIn(board, input.round);
  const objection = undoes ? undefined : objectionToPick(service, action, diagnosis, evidence);
  await record(context, { causeHolds: !objection, summary: applyRules(context, evidence).summary });
  if (!wasApprovedBefore(context)) return awaitRoute(board, service, runtime.now());
  return objection ? end(context, WRITER, 'escalated', `${action} did not run: ${objection}.`) : { next: 'remediate' };
}

/** A slow fix, such as a reboot, can mend a follower before the leader has seen that fix end. */
async function howItRecovered({ board, runtime }: StepContext): Promise<string> {
  const { follows } = board.state;
  const leader = follows && (await runtime.boards.open(follows.incident));
  return leader?.state.actionStarted && leader.state.actionEnded?.result !== 'refused'
    ? `The checks passed again after the fix of incident ${leader.id} had started.`
    : 'The checks passed again without any action, so nothing was changed.';
}

type Recheck = NonNullable<IncidentState[`recheck:${string}`]>;

async function record({ board, runtime, input: { round } }: StepContext, look: Omit<Recheck, 'round' | 'at'>) {
  // As old as its oldest look: after a restart, part of a round can be from long ago.
  const times = evidenceIn(board, round).map((item) => item.at);
  const [at = runtime.now().toISOString()] = times.sort();
  await board.writeIf(WRITER, (state) =>
    state[`recheck:${round}`] ? {} : member('recheck', round, { round, at, ...look }),
  );
}

/** With no decision yet, the proposal stands. An approval that came during this round gets a round of its own. */
function wasApprovedBefore({ board, input }: StepContext): boolean {
  return (board.historyOf('outcome')[0]?.seq ?? Number.POSITIVE_INFINITY) <= startOfRound(input.round);
}

function stillHolds(before: Diagnosis, now: Diagnosis, neverShown: boolean): boolean {
  // An alternative that is only suspected can be as weak as log errors that have since healed.
  const same = [now, ...now.alternatives.filter((other) => other.confidence === 'confirmed')].some(
    ({ cause, subject, confidence }) =>
      cause === before.cause &&
      subject === before.subject &&
      (confidence === 'confirmed' || before.confidence === 'suspected'),
  );
  // The rules never named a model's cause. It stands while they still confirm nothing and rule nothing of it out.
  const ruledOut = now.ruledOut.some(({ cause, subject }) => cause === before.cause && subject === before.subject);
  const undecided = now.cause === 'no-fault' ? neverShown : now.confidence === 'suspected';
  return same || (before.by === 'model' && undecided && !ruledOut);
}

/** The fault has gone, but an alarm takes its evaluation window to say so, or another incident's fix is to be verified. */
async function watchAlarms(context: StepContext): Promise<Route> {
  const { board, runtime } = context;
  const fix = await fixItWaitedFor(context);
  const at = runtime.now().toISOString();
  const withdrawn = { result: 'withdrawn', at, reason: 'The checks passed again without any action.' } as const;
  await board.writeIf(WRITER, (state) => {
    if (state.watching || state.ending) return {};
    return { outcome: state.proposal && !state.outcome ? withdrawn : undefined, watching: { since: at, at, ...fix } };
  });
  return { next: 'verify', round: nextRound('verify', board), seconds: 0 };
}
