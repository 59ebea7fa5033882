import { member } from '../../shared/incident/board.ts';
import type { InvestigationEnd } from '../../shared/incident/investigation.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { InvestigatorBudget } from '../agents/investigator-budget.ts';
import type { Runtime } from '../runtime.ts';
import type { StepContext } from '../steps/step.ts';
import { type CaseFile, caseFileOf, resultsOf } from './case-file.ts';
import { takeTurn } from './take-turn.ts';

const WRITER = 'ask-model';

/** One turn of the investigator. It writes turns and the investigation's end, and no other field. */
export async function askModel({ board, service, runtime }: StepContext): Promise<Route> {
  const { model } = runtime.config;
  if (!model || board.state.investigation) return { next: 'diagnose' };
  const file = caseFileOf(board, service);
  // A step repeated after a crash runs the calls that are owed, and pays for no new turn.
  const owed = routeOf(file);
  if (owed.next === 'tools') return owed;

  const budget = new InvestigatorBudget(runtime, model, board.id);
  const { turn, end } = await takeTurn(file, model, budget, runtime.now());
  const investigation = end && (await finish(runtime, budget, end));
  const fields = { ...(turn && member('turn', String(turn.turn), turn)), investigation };
  // One write, so that a crash cannot leave an accepted conclusion without its end.
  await board.writeIf(WRITER, (state) => {
    // Of two calls at once the first answer stands, as evidence is filed under its turn.
    const overtaken = state.investigation || board.all('turn').length > file.turns.length;
    return overtaken ? undefined : fields;
  });
  return routeOf(caseFileOf(board, service));
}

/** On to the last turn's calls that have no evidence yet, if there are any. */
function routeOf(file: CaseFile): Route {
  const calls = (file.turns.at(-1)?.calls ?? []).flatMap((call) =>
    call.request && resultsOf(file, call).length === 0 ? [{ tool: call.request.tool, round: call.round }] : [],
  );
  return calls.length > 0 ? { next: 'tools', calls } : { next: 'diagnose' };
}

async function finish(runtime: Runtime, budget: InvestigatorBudget, end: InvestigationEnd): Promise<InvestigationEnd> {
  const guard = end.result === 'rejected' ? 'output' : end.guard;
  const failure = end.result === 'unavailable' ? runtime.redactor.text(end.reason) : undefined;
  const paused = await budget.finish(guard ? [{ guard, reason: end.reason }] : [], failure);
  return paused ? { ...end, guard: end.guard ?? paused.guard, reason: `${end.reason} ${paused.reason}` } : end;
}
