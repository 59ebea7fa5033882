import { commandLine } from '../../shared/commands.ts';
import { isChosen, nameOfFix } from '../../shared/incident/follow-up.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { StepContext } from '../steps/step.ts';
import { earlierAttempts } from './earlier.ts';

/** For a pick or an undo that has nothing to propose: which proposal was withdrawn for it, and how to get that back. */
export async function wayBack({ board, service, runtime }: StepContext): Promise<string | undefined> {
  if (!isChosen(openingOf(board).purpose)) return undefined;
  const last = (await earlierAttempts(runtime, board)).findLast(({ state }) => state.proposal);
  const { proposal, outcome, next } = last?.state ?? {};
  // The reason of a proposal that gave way names the follow-up that took its place.
  if (!last || !proposal || !next || outcome?.result !== 'withdrawn' || !outcome.reason?.includes(next.incident))
    return undefined;
  const words = proposal.undoes ? `undo ${proposal.undoes}` : `investigate ${service.name} --action ${proposal.action}`;
  const command = commandLine(words, runtime.deployment);
  return `Incident ${last.id} had proposed ${nameOfFix(proposal)}, which has been withdrawn. To propose it again: ${command}`;
}
