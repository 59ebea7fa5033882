import { lambda } from '../lambda.ts';
import { BRIEFLY, thenUpdatingSlack } from '../slack/keep-current.ts';
import { step } from '../steps/step.ts';
import { verify } from '../steps/verify.ts';

export const handle = thenUpdatingSlack(step(verify), BRIEFLY);
export const handler = lambda(handle);
