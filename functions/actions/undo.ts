import type { Plan } from '../../shared/incident/proposal.ts';

export type Undo = NonNullable<Plan['undo']>;

/** For the plan of an action that has a `reverse`: what the undo would do, in the imperative. */
export const canUndo = (how: string): Undo => ({ possible: true, summary: how });

export const cannotUndo = (why: string): Undo => ({ possible: false, summary: why });

export const OF_AN_UNDO = cannotUndo('An undo is not itself undone. To make the change again, pick the action.');
