import { withCommandsFor } from '../../shared/commands.ts';
import { type Evidence, newestLooks } from '../../shared/evidence/evidence.ts';
import { canonicalJson } from '../../shared/hash.ts';
import { withChangesAsBlamed } from '../../shared/incident/blamed-deployment.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { isChosen } from '../../shared/incident/follow-up.ts';
import type { InvestigationEnd } from '../../shared/incident/investigation.ts';
import { investigationEvidence } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';
import { requestsStillFail } from '../../shared/rules/routes.ts';
import { recordCrashedTools } from './record-evidence.ts';
import type { StepContext } from './step.ts';

export function applyRules({ board, service, runtime }: StepContext, seen: readonly Evidence[]): Diagnosis {
  const evidence = withChangesAsBlamed(board, seen);
  const since = new Date(openingOf(board).since);
  return diagnose({ config: runtime.config, service, evidence, alerts: board.all('alert'), since, now: runtime.now() });
}

export function logsShowFailures({ board, runtime }: StepContext, evidence: readonly Evidence[]): boolean {
  return requestsStillFail(evidence, new Date(openingOf(board).since), runtime.now());
}

/** Runs the rules on all the evidence so far, and decides whether a model should look further. */
export async function diagnoseIncident(context: StepContext): Promise<Route> {
  const { board, runtime } = context;
  await recordCrashedTools(context);
  let askModel = false;

  // Decided inside the write, so that the diagnosis has seen every alarm that the log holds before it.
  await board.writeIf('diagnose', (state) => {
    if (state.runbook) return {};
    const byRules = withCommandsFor(applyRules(context, newestLooks(investigationEvidence(board))), runtime.deployment);
    const confirmed = byRules.confidence === 'confirmed';
    // For a pick or an undo, the action is settled already, so asking a model would only delay its plan.
    const isOpenQuestion = state.opened?.question !== undefined || (!confirmed && !isChosen(state.opened?.purpose));
    const wanted = runtime.config.model !== undefined && isOpenQuestion;
    const ended = state.investigation ? undefined : endOfInvestigation(context, wanted);
    askModel = wanted && !state.investigation && !ended;

    // Checks that pass do not outrank a model's cause that none of them contradicts.
    const faultConfirmed = confirmed && byRules.cause !== 'no-fault';
    const diagnosis = runtime.redactor.value((!faultConfirmed && state.investigation?.conclusion) || byRules);
    const changed = canonicalJson(diagnosis) !== canonicalJson(state.diagnosis);
    return { investigation: ended, diagnosis: changed ? diagnosis : undefined };
  });
  return { next: askModel ? 'model' : 'runbook' };
}

/** The two endings that the model's own step cannot write. */
function endOfInvestigation({ board, input }: StepContext, wanted: boolean): InvestigationEnd | undefined {
  if (input.error) return { result: 'unavailable', reason: `The model's step failed (${input.error.Error}).` };
  if (wanted || board.all('turn').length === 0) return undefined;
  return { result: 'superseded', reason: 'The rules confirmed a cause from the new evidence.' };
}
