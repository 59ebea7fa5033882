import { lambda } from '../lambda.ts';
import { PATIENTLY, thenUpdatingSlack } from '../slack/keep-current.ts';
import { awaitApproval } from '../steps/await-approval.ts';

export const handle = thenUpdatingSlack(awaitApproval, PATIENTLY);
export const handler = lambda(handle);
