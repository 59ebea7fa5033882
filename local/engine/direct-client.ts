import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { type Answer, clientOptionsFor } from './gateway.ts';

/**
 * A DynamoDB client that hands each call's input straight to the engine. Writing it out as an HTTP request and reading
 * it back took a quarter of the time in a storm of alarms. It makes no retries, as nothing here throttles or is lost.
 */
export function directClient(answer: Answer): DynamoDBClient {
  const client = new DynamoDBClient(clientOptionsFor(answer));
  client.middlewareStack.add(
    (_next, { commandName = '' }) => {
      const operation = commandName.replace(/Command$/, '');
      return async ({ input }) => {
        const { status, body } = await answer({ service: 'DynamoDB_20120810', operation, input: { ...input } });
        if (status === 200) return { response: {}, output: { ...(body as object), $metadata: {} } };
        const { __type, message } = body as { __type: string; message: string };
        throw Object.assign(new Error(message), { name: __type.replace(/.*#/, '') });
      };
    },
    { step: 'initialize', priority: 'high' },
  );
  return client;
}
