import type { RunbookEntry } from '../../shared/config/service.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { actionsTriedIn } from '../../shared/incident/chain.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { consultRunbook, entriesOfPick, objectionToPick, subjectsOfPick } from '../../shared/rules/runbook.ts';
import { recall } from '../filing/recall.ts';
import { earlierAttempts } from '../follow-ups/earlier.ts';
import { obstacleToUndo } from '../follow-ups/undo-offer.ts';
import { subjectsOf } from '../resources/of-incident.ts';
import type { StepContext } from './step.ts';

/** What is to be planned. All but `entry` goes into the proposal. */
export type Fix = Pick<Proposal, 'action' | 'chosenBy' | 'subjects' | 'undoes' | 'history'> & {
  readonly entry?: RunbookEntry;
};

/** A fix, or the sentence that says why there is none. */
export type Choice = Fix | { readonly none: string };

export function chooseFix(context: StepContext, diagnosis: Diagnosis, evidence: readonly Evidence[]): Promise<Choice> {
  const { purpose } = openingOf(context.board);
  if (purpose?.kind === 'undo') return undo(context, purpose.of, purpose.action);
  if (purpose?.kind === 'pick') return pick(context, purpose.action, diagnosis, evidence);
  return fromRunbook(context, diagnosis, evidence);
}

/** The first entry that has not just failed or been rejected. If all have, only an incident opened by hand gets one again. */
async function fromRunbook(context: StepContext, diagnosis: Diagnosis, evidence: readonly Evidence[]): Promise<Choice> {
  const { board, service, runtime } = context;
  const tried = actionsTriedIn(await earlierAttempts(runtime, board));
  const passedOver: { fix: Fix; why: string }[] = [];
  for (let { runbook } = service; ; ) {
    const { entry, withheld } = consultRunbook({ ...service, runbook }, diagnosis, evidence);
    const action = entry?.action;
    if (!action) {
      const [first] = passedOver;
      if (first && openingOf(board).by) return first.fix;
      return { none: [...passedOver.map(({ why }) => why), withheld].filter(Boolean).join(' ') || noEntry(diagnosis) };
    }
    const { history, setback } = await recall(context, action, diagnosis);
    const fix = { action, entry, history };
    if (!setback && !tried.has(action)) return fix;
    const why = setback ?? `${action} has been tried, and is not proposed again unless a person asks for it.`;
    passedOver.push({ fix, why });
    runbook = runbook.filter((other) => other.action !== action);
  }
}

function noEntry({ cause }: Diagnosis): string {
  return cause === 'inconclusive'
    ? 'The evidence does not name a cause, so a person must look.'
    : `The runbook has no action for ${cause}, so a person must act.`;
}

async function pick(context: StepContext, action: string, diagnosis: Diagnosis, evidence: readonly Evidence[]) {
  const { board, service } = context;
  if (!Object.hasOwn(service.actions, action)) return { none: `${service.name} no longer has the action ${action}.` };
  const objection = objectionToPick(service, action, diagnosis, evidence);
  if (objection) return { none: `${action} is not proposed: ${objection}.` };
  const entries = entriesOfPick(service, action, diagnosis);
  const subjects = subjectsOfPick(service, action, diagnosis);
  return {
    action,
    entry: entries.find(({ allowMigrations }) => allowMigrations) ?? entries[0],
    chosenBy: openingOf(board).by,
    subjects,
    history: (await recall(context, action, diagnosis, subjects)).history,
  };
}

async function undo({ board, runtime }: StepContext, undoes: string, action: string): Promise<Choice> {
  const original = await runtime.boards.open(undoes);
  const obstacle = await obstacleToUndo(runtime, original);
  if (obstacle) return { none: obstacle };
  return { action, undoes, chosenBy: openingOf(board).by, subjects: subjectsOf(original.state) };
}
