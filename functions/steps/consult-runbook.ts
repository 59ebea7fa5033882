import { type Evidence, newestLooks } from '../../shared/evidence/evidence.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { isChosen } from '../../shared/incident/follow-up.ts';
import { alarmsHaveCleared } from '../../shared/incident/health.ts';
import { investigationEvidence } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { awaitRoute } from '../../shared/incident/waiting.ts';
import { consultRunbook } from '../../shared/rules/runbook.ts';
import { wayBack } from '../follow-ups/way-back.ts';
import { rememberBlame } from '../resources/bad-versions.ts';
import { chooseFix } from './choose-fix.ts';
import { logsShowFailures } from './diagnose.ts';
import { type Advice, propose } from './propose.ts';
import { CLOSE, endHealthy, type StepContext } from './step.ts';

const WRITER = 'consult_runbook';

/** Turns the diagnosis into a proposal, a place behind another incident's fix, or an ending. */
export async function consult(context: StepContext): Promise<Route> {
  const { board, service, runtime } = context;
  const { diagnosis, runbook } = board.state;
  if (!diagnosis) throw new Error('The runbook was consulted before there was a diagnosis.');
  if (runbook) return awaitRoute(board, service, runtime.now());

  const evidence = newestLooks(investigationEvidence(board));
  const { purpose } = openingOf(board);
  // Whatever becomes of the incident, since a person may roll back by hand.
  await rememberBlame(context, diagnosis, evidence);
  const { notes } = consultRunbook(service, diagnosis, evidence);
  const healthy = !isChosen(purpose) && reasonItIsHealthy(context, diagnosis, evidence);
  const diagnosedAt = board.historyOf('diagnosis').at(-1)?.seq ?? 0;
  if (healthy && (await endHealthy(context, WRITER, diagnosedAt, 'recovered', healthy))) return CLOSE;

  const advice: Advice = healthy
    ? { escalate: 'An alarm fired just after the checks had passed.' }
    : await propose(context, await chooseFix(context, diagnosis, evidence), diagnosis, evidence);
  const { escalate, wouldPropose, ...waitsFor } = advice;
  const reason = escalate && [escalate, await wayBack(context)].filter(Boolean).join(' ');
  await board.writeIf(WRITER, (state) => {
    if (state.runbook || state.ending) return {};
    const ending = reason ? endingFields(state, runtime.now(), 'escalated', reason) : {};
    return { runbook: { notes, wouldPropose }, ...waitsFor, ...ending };
  });
  return board.state.ending ? CLOSE : awaitRoute(board, service, runtime.now());
}

function reasonItIsHealthy(context: StepContext, diagnosis: Diagnosis, evidence: Evidence[]): string | undefined {
  if (diagnosis.cause === 'no-fault' && diagnosis.by === 'rules') return 'No fault was found, and nothing was changed.';
  const nothingFails =
    diagnosis.confidence !== 'confirmed' &&
    evidence.every((item) => item.ok !== false) &&
    !logsShowFailures(context, evidence);
  const falseAlarm = nothingFails && alarmsHaveCleared(context.board.all('alert'), evidence);
  return falseAlarm ? 'The alarm has cleared and no check fails. Nothing was changed.' : undefined;
}
