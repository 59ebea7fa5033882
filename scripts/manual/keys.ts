import * as z from 'zod';
import { code, table } from './table.ts';

type Schema = z.core.JSONSchema.JSONSchema;

interface KeyOptions {
  /** Keys to leave out, such as `type`. A nested key is written `verify.every`. */
  readonly omit?: readonly string[];
  /** Keys whose own keys get a row each, in place of one row for the whole. */
  readonly expand?: readonly string[];
  /** The page that a key links to. */
  readonly links?: Readonly<Record<string, string>>;
}

/** A description may end with "Default: ...", for a default that the schema does not fill in. */
const STATED_DEFAULT = /^(.*?)(?: Default: (.*)\.)?$/s;

/** The object in a schema that is one, a list of them, or has one among its forms. */
function objectIn(schema: unknown): Schema | undefined {
  if (typeof schema !== 'object' || schema === null) return undefined;
  const { properties, items, anyOf = [] } = schema as Schema;
  return properties ? (schema as Schema) : [items, ...anyOf].map(objectIn).find(Boolean);
}

function defaultOf({ default: value }: Schema): string {
  return value === undefined || typeof value === 'object' ? '' : code(String(value));
}

function rowsOf(schema: Schema, options: KeyOptions, prefix = ''): string[][] {
  const { properties = {}, required = [] } = objectIn(schema) ?? {};
  return Object.entries(properties).flatMap(([key, value]) => {
    const path = prefix + key;
    if (typeof value !== 'object' || options.omit?.includes(path)) return [];
    if (options.expand?.includes(path)) return rowsOf(value, options, `${path}.`);
    if (!value.description) throw new Error(`The key ${path} needs a .describe() text, for the manual.`);
    const [, meaning = '', stated] = STATED_DEFAULT.exec(value.description) ?? [];
    const link = options.links?.[path];
    const usual = required.includes(key) ? 'required' : (stated ?? defaultOf(value));
    return [[link ? `[${code(path)}](${link})` : code(path), usual, meaning]];
  });
}

/** A row for each key of an object: its name, its default, and its `.describe()` text. */
export function keysTable(schema: z.ZodType, options: KeyOptions = {}): string {
  return table(['Key', 'Default', 'Meaning'], rowsOf(z.toJSONSchema(schema, { io: 'input' }), options));
}
