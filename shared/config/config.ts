import * as z from 'zod';
import { agentsSchema } from './agents.ts';
import { channelSchema } from './channels.ts';
import { CONFIG_CHECKS } from './config-checks.ts';
import { modelSchema } from './model.ts';
import { peopleSchema } from './people.ts';
import { modeSchema, type Service, serviceSchema } from './service.ts';
import { SERVICE_CHECKS } from './service-checks.ts';
import { name, text } from './values.ts';

export const configFields = z.strictObject({
  services: z
    .record(name, serviceSchema.check(...SERVICE_CHECKS))
    .default({})
    .describe('The services to watch, by name. A name has up to 64 letters, digits, ".", "_" or "-".'),
  mode: modeSchema.default('act').describe('With `observe`, Pizarra only says what it would have proposed.'),
  model: modelSchema.optional().describe('A model that investigates when the rules confirm no cause.'),
  notify: z.array(channelSchema).default([]).describe('The channels that notices go to.'),
  people: peopleSchema.optional(),
  agents: agentsSchema.default({}).describe('Your own agents, to guard against loops and overspending.'),
  api: z.strictObject({ alarmSecret: text.optional(), agentSecret: text.optional() }).default({}),
  redact: z.array(text).default([]).describe('More secrets to remove from the evidence.'),
  vpc: z
    .strictObject({ id: text, subnets: z.array(text).min(1), securityGroups: z.array(text).default([]) })
    .optional()
    .describe('The `id`, `subnets` and `securityGroups` from which a deployment reaches private addresses.'),
});

export const configSchema = configFields.check(...CONFIG_CHECKS);

/** As written: plain JSON, with durations as text. */
export type ConfigInput = z.input<typeof configSchema>;
/** As parsed: defaults filled in, durations in milliseconds. */
export type Config = z.infer<typeof configFields>;

export function findService(config: Config, serviceName: string): Service | undefined {
  const service = Object.hasOwn(config.services, serviceName) ? config.services[serviceName] : undefined;
  return service && { ...service, name: serviceName };
}

export function servicesOf(config: Config): Service[] {
  return Object.entries(config.services).map(([serviceName, service]) => ({ ...service, name: serviceName }));
}
