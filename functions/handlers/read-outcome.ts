import { lambda } from '../lambda.ts';
import { BRIEFLY, thenUpdatingSlack } from '../slack/keep-current.ts';
import { readOutcome } from '../steps/read-outcome.ts';
import { step } from '../steps/step.ts';

export const handle = thenUpdatingSlack(step(readOutcome), BRIEFLY);
export const handler = lambda(handle);
