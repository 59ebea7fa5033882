import type { Proposal } from '../../shared/incident/proposal.ts';
import type { Action } from '../actions/action.ts';
import { loadAction } from '../actions/load-action.ts';
import type { StepContext } from './step.ts';

/** The action that a proposal runs: one of the service's, or for an undo, the reverse of what that did. */
export async function loadFix(context: StepContext, fix: Pick<Proposal, 'action' | 'undoes'>): Promise<Action> {
  const action = await loadAction(context.service, fix.action);
  if (!fix.undoes) return action;
  const { proposal, actionChanged } = (await context.runtime.boards.open(fix.undoes)).state;
  const reverse = proposal && action.reverse?.({ ...proposal, changed: actionChanged });
  if (!reverse) throw new Error(`${fix.action} can no longer be reversed`);
  return reverse;
}
