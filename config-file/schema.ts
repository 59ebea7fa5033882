import * as z from 'zod';
import { type ConfigInput, configFields } from '../shared/config/config.ts';
import { CONFIG_CHECKS } from '../shared/config/config-checks.ts';
import { either } from '../shared/config/either.ts';
import { heedingMfa } from '../shared/config/slack-mfa.ts';
import { text } from '../shared/config/values.ts';
import { DEPLOYMENT_KEYS } from './deployment.ts';

const secret = either(z.boolean(), text).optional();

const api = z.strictObject({
  alarmSecret: secret.describe(
    "A bearer secret that can only deliver alarms. For a deployment, give a secret's complete ARN, or `true` to generate one.",
  ),
  agentSecret: secret.describe("A bearer secret that can only report agents' runs. It is written like `alarmSecret`."),
});

/** A whole file: what the responder reads as it runs, and what its deployment reads. */
export const fileSchema = configFields.extend({ api: api.default({}), ...DEPLOYMENT_KEYS }).check(...CONFIG_CHECKS);

/** A configuration file as written, in plain JSON. */
export type FileInput = z.input<typeof fileSchema>;

export type ParsedFile = z.infer<typeof fileSchema>;

/** What is left for a responder that runs on this machine, where no secret is generated. */
export function localPartOf({ api = {}, ...input }: FileInput): ConfigInput {
  const secrets = Object.entries(api).filter(([, value]) => typeof value === 'string');
  const others = Object.entries(input).filter(([key]) => !Object.hasOwn(DEPLOYMENT_KEYS, key));
  // No console signs in with MFA here, but one file must not give Slack more say on a laptop than on AWS.
  return heedingMfa<ConfigInput>({ ...Object.fromEntries(others), api: Object.fromEntries(secrets) }, input.console);
}
