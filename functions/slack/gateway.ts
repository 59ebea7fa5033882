import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { Refusal } from '../../shared/errors.ts';
import { gatewayEventSchema, requestOf, resultOf } from '../api/gateway-event.ts';
import type { Log, Runtime } from '../runtime.ts';
import { slackEndpoint } from './endpoint.ts';
import { signedRequestSchema } from './signature.ts';

interface GatewayParts {
  /** The names or ARNs of the signing secrets. */
  readonly secrets: readonly string[];
  /** The `api` function's own name. */
  readonly functionName: string;
  readonly log: Log;
}

const client = new LambdaClient();

/**
 * Answers API Gateway's event for Slack's route. Nothing runs in Lambda after an answer, so the function first hands the
 * press to another invocation of itself, which does not wait: `{ slackPress }`.
 */
export async function answerSlack(given: unknown, { secrets, functionName, log }: GatewayParts) {
  const event = gatewayEventSchema.parse(given);
  const endpoint = slackEndpoint({
    secrets: secrets.map((secret) => ({ secret })),
    log,
    now: () => new Date(),
    handOn(slackPress, abortSignal) {
      const Payload = JSON.stringify({ slackPress });
      const invoke = new InvokeCommand({ FunctionName: functionName, InvocationType: 'Event', Payload });
      return client.send(invoke, { abortSignal });
    },
  });
  return resultOf(await endpoint.fetch(requestOf(event)), event);
}

/** That other invocation. Lambda tries again after an error, which is of no use for a request that was refused. */
export async function takeHandedPress(runtime: Runtime, slackPress: unknown): Promise<void> {
  const { takePress } = await import('./take-press.ts');
  await takePress(runtime, signedRequestSchema.parse(slackPress)).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    runtime.log.error('A press in Slack was refused.', { reason: error.message });
  });
}
