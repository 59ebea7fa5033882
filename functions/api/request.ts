import type { Context } from 'hono';
import type * as z from 'zod';
import { type Config, findService } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { decodeJson } from '../../shared/decode.ts';
import { InputError } from '../../shared/errors.ts';
import { nearest } from '../../shared/nearest.ts';
import { clip } from '../../shared/text.ts';

export function parseInput<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new InputError(`The request is not valid. ${problems.join('; ')}`);
}

/** An empty body counts as `{}`. */
export async function jsonBody<Value>(c: Context, schema: z.ZodType<Value>): Promise<Value> {
  const bytes = new Uint8Array(await c.req.arrayBuffer());
  return parseInput(schema, bytes.length > 0 ? decodeJson(bytes, "The request's body") : {});
}

export function serviceNamed(config: Config, name: string): Service {
  const service = findService(config, name);
  if (service) return service;
  const names = Object.keys(config.services);
  const near = nearest(name, names);
  const hint = near ? `Did you mean "${near}"?` : `The configured ones: ${names.join(', ') || 'none'}.`;
  throw new InputError(`There is no service "${clip(name, 80)}". ${hint}`);
}
