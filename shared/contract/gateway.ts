import * as z from 'zod';
import { MANDATORY_TOOLS } from '../evidence/evidence.ts';
import { signInSchema } from './routes.ts';

/** Deployed, the whole API is served a second time under this prefix, for callers who sign with IAM. */
export const IAM_PREFIX = '/iam';

/** Part of the key of the stack output that holds the API's address, by which `--stack` finds it. */
export const ENDPOINT_OUTPUT = 'PizarraEndpoint';

/** A responder's id, from that output's key: its construct path without punctuation, as in ResponderApiPizarraEndpoint1A2B3C4D. */
export function responderIdIn(outputKey: string): string | undefined {
  const end = outputKey.lastIndexOf(ENDPOINT_OUTPUT);
  return end >= 0 ? outputKey.slice(0, end).replace(/Api$/, '') : undefined;
}

/** The routes that each bearer secret opens, as API Gateway's route keys. */
export const SECRET_ROUTES = {
  alarm: ['POST /api/alarms'],
  report: ['POST /api/agents/{name}/runs', 'GET /api/agents/{name}'],
} as const;

/** Where Slack reports the press of a button. It is signed with the app's secret, so it has no authorizer. */
export const SLACK_PATH = '/slack/interactions';
export const SLACK_ROUTE = `POST ${SLACK_PATH}`;

/** The names of Slack's signing secrets, as a JSON list. With them, the `api` function answers Slack without a table. */
export const SLACK_VARIABLE = 'PIZARRA_SLACK_SECRETS';

/** The environment variable in which the construct hands the `api` function its settings, as JSON. */
export const GATEWAY_VARIABLE = 'PIZARRA_GATEWAY';

export const gatewaySettingsSchema = z.object({
  /** Absent when the console is left out. */
  console: z
    .object({ signIn: signInSchema, approversGroup: z.string(), viewersGroup: z.string().optional() })
    .optional(),
  /** The bearer secrets' ARNs. */
  secrets: z.object({ alarm: z.string().optional(), report: z.string().optional() }),
  /** Each tool's function, by the tool's name. */
  tools: z.record(z.enum(MANDATORY_TOOLS), z.string()),
});

export type GatewaySettings = z.infer<typeof gatewaySettingsSchema>;
export type SecretPurpose = keyof typeof SECRET_ROUTES;
