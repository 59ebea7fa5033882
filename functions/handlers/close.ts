import { lambda } from '../lambda.ts';
import { PATIENTLY, thenUpdatingSlack } from '../slack/keep-current.ts';
import { closeStep } from '../steps/close.ts';

export const handle = thenUpdatingSlack(closeStep, PATIENTLY);
export const handler = lambda(handle);
