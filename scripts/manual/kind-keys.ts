import * as z from 'zod';
import { mapValues } from '../../infra/records.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { keysTable } from './keys.ts';
import type { Tables } from './table.ts';

const unwrapped = (schema: z.core.$ZodType) => (schema instanceof z.ZodOptional ? schema.unwrap() : schema);

/** A key with several forms, such as `schedule`, gets a row for the keys of each form. */
function withFormsJoined(schema: z.core.$ZodType): z.core.$ZodType {
  const inner = unwrapped(schema);
  if (!(inner instanceof z.ZodUnion)) return schema;
  const shapes = inner.options.map((form) => (form instanceof z.ZodObject ? form.shape : {}));
  return z.object(Object.assign({}, ...shapes)).partial();
}

/** The keys that a kind adds to a dependency or a service. A nested key is written in full: `runsOn.ecs.cluster`. */
export function ownKeysTable({ dependency, runsOn = {}, service }: KindConfig): string {
  const underRunsOn = Object.entries(runsOn).map(([key, schema]) => [`runsOn.${key}`, schema]);
  const written: z.ZodRawShape = { ...dependency?.shape, ...Object.fromEntries(underRunsOn), ...service };
  const shape = mapValues(written, withFormsJoined);
  const expand = Object.entries(shape).flatMap(([key, one]) => (unwrapped(one) instanceof z.ZodObject ? key : []));
  return keysTable(z.object(shape), { omit: ['type'], expand });
}

/** A table for each action, named like `ecs-scale-keys`. */
export const actionKeyTables = ({ actions = [] }: KindConfig): Tables =>
  Object.fromEntries(
    actions.map((action) => [`${action.shape.type.value}-keys`, () => keysTable(action, { omit: ['type'] })]),
  );
