import { lambda } from '../lambda.ts';
import { BRIEFLY, thenUpdatingSlack } from '../slack/keep-current.ts';
import { recheck } from '../steps/recheck.ts';
import { step } from '../steps/step.ts';

export const handle = thenUpdatingSlack(step(recheck), BRIEFLY);
export const handler = lambda(handle);
