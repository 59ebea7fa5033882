import * as z from 'zod';
import type { Progress, RunContext } from '../../functions/actions/action.ts';
import { isEarly } from '../../functions/actions/aws-action.ts';
import { whole } from '../../shared/text.ts';
import type { LambdaTarget } from './target.ts';

const parameters = z.object({ from: z.number(), to: z.number() });
type Step = z.infer<typeof parameters>;

export const describeReservation = (reserved: number | undefined) =>
  reserved === undefined ? 'no reserved concurrency' : `reserved concurrency ${whole(reserved)}`;

/** The function's ARN, and the concurrency that it reserves. */
export async function readReservation(target: LambdaTarget, signal: AbortSignal) {
  const lambda = await import('./client.ts');
  const [{ FunctionArn = target.name }, reserved] = await Promise.all([
    lambda.describeFunction(target, signal),
    lambda.reservedConcurrency(target, signal),
  ]);
  return { arn: FunctionArn.replace(/:\$LATEST$/, ''), reserved };
}

/** The steps that raising a reservation and setting it back have in common. */
export const reserving = (target: LambdaTarget) => ({
  timeoutMs: 2 * 60_000,
  parameters,

  async act({ to }: Step, { signal }: RunContext): Promise<Progress> {
    await (await import('./client.ts')).reserveConcurrency(target, to, signal);
    return { result: 'succeeded', detail: `${target.name} now reserves a concurrency of ${whole(to)}.` };
  },

  async follow({ to }: Step, context: RunContext): Promise<Progress> {
    const reserved = await (await import('./client.ts')).reservedConcurrency(target, context.signal);
    const detail = `${target.name} reserves ${reserved === undefined ? 'no concurrency' : `a concurrency of ${whole(reserved)}`}.`;
    if (reserved === to) return { result: 'succeeded', detail };
    return isEarly(context) ? { result: 'running' } : { result: 'failed', detail };
  },
});
