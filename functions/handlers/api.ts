import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { GATEWAY_VARIABLE, gatewaySettingsSchema, SLACK_ROUTE, SLACK_VARIABLE } from '../../shared/contract/gateway.ts';
import { valueAt } from '../../shared/value-at.ts';
import { createGateway } from '../api/gateway-app.ts';
import { lambda, withLog } from '../lambda.ts';

// The build puts the console beside this function's bundle.
const CONSOLE_FOLDER = fileURLToPath(new URL('console', import.meta.url));

let gateway: ReturnType<typeof createGateway> | undefined;

const withRuntime = lambda(async (event, runtime) => {
  const press = valueAt(event, 'slackPress');
  if (press) return (await import('../slack/gateway.ts')).takeHandedPress(runtime, press);
  gateway ??= createGateway(
    runtime,
    gatewaySettingsSchema.parse(JSON.parse(process.env[GATEWAY_VARIABLE] ?? '{}')),
    CONSOLE_FOLDER,
  );
  return gateway(event);
});

/** Slack waits only three seconds, so it is answered without a runtime, which a cold start reads from a table. */
export async function handler(event: unknown): Promise<unknown> {
  if (valueAt(event, 'routeKey') !== SLACK_ROUTE) return withRuntime(event);
  const { answerSlack } = await import('../slack/gateway.ts');
  const secrets = z.array(z.string()).parse(JSON.parse(process.env[SLACK_VARIABLE] ?? '[]'));
  return withLog((log) =>
    answerSlack(event, { secrets, functionName: process.env.AWS_LAMBDA_FUNCTION_NAME ?? '', log }),
  );
}
