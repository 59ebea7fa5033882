import type { Plan } from '../../shared/incident/proposal.ts';
import type { Action, Changed, Done } from './action.ts';
import { awsAction, demand, type Steps } from './aws-action.ts';
import { OF_AN_UNDO } from './undo.ts';

/** For a start that found its work done already. */
export const NOTHING_CHANGED: Changed = { nothing: true };

/** For the undo of a rollback. */
export const BROUGHT_BACK = 'It brings back what was rolled back, with any fault that it has.';

interface UndoSteps<Parameters extends Plan['parameters'], Found>
  extends Omit<Steps<Parameters, Found>, 'decide' | 'vet' | 'versionLeft' | 'reverse'> {
  /** Must demand that the resource is as the action left it. It runs for the plan, and again at the start. */
  decide(signal: AbortSignal): Promise<Omit<Plan, 'undo'> & { parameters: Parameters; found?: Found }>;
}

/** The reverse of an action on an AWS resource. It acts only on the resource that `done` changed. */
export function awsUndo<Parameters extends Plan['parameters'], Found = never>(
  done: Done,
  steps: UndoSteps<Parameters, Found>,
): Action {
  return awsAction<Parameters, Found>({
    ...steps,
    async decide(signal) {
      demand(
        !done.changed?.nothing,
        'The action found its work done and changed nothing, so there is nothing to undo.',
      );
      const plan = await steps.decide(signal);
      demand(plan.target === done.target, `The configuration now names ${plan.target}, not ${done.target}.`);
      return { ...plan, undo: OF_AN_UNDO };
    },
  });
}

/** Each state is given in words that leave nothing out, such as "4 tasks wanted", so that equal words are equal states. */
export function demandAsLeft(resource: string, { before, left, now }: Record<'before' | 'left' | 'now', string>): void {
  demand(
    now === left,
    now === before
      ? `There is nothing to undo: the action did not take hold, or someone has changed ${resource} back (${now}).`
      : changedSince(resource, `The action left: ${left}. It is now: ${now}.`),
  );
}

export const changedSince = (resource: string, found: string) =>
  `Someone or something else has changed ${resource} since the action. ${found}`;
