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
  services: z.record(name, serviceSchema.check(...SERVICE_CHECKS)).default({}),
  mode: modeSchema.default('act'),
  model: modelSchema.optional(),
  notify: z.array(channelSchema).default([]).describe('Where notices go.'),
  people: peopleSchema.optional(),
  agents: agentsSchema.default({}),
  api: z.strictObject({ alarmSecret: text.optional(), agentSecret: text.optional() }).default({}),
  redact: z.array(text).default([]).describe('Further secrets to take out of evidence, wherever they appear.'),
  vpc: z
    .strictObject({ id: text, subnets: z.array(text).min(1), securityGroups: z.array(text).default([]) })
    .optional()
    .describe('Where a deployment puts the functions that need a VPC.'),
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
