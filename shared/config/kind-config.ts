import type * as z from 'zod';

/** The keys that a kind adds to the configuration: the `config` of its `kind.ts`. */
export interface KindConfig {
  /** What goes under `dependencies`. It has a literal `type`. */
  readonly dependency?: z.ZodObject;
  /** Keys of `runsOn`. */
  readonly runsOn?: z.ZodRawShape;
  /** Keys of the service itself. */
  readonly service?: z.ZodRawShape;
  /** What goes under `actions`. Each has a literal `type`. */
  readonly actions?: readonly z.ZodObject[];
}

type ValueOf<Part, Key extends string> = Part extends { readonly [Name in Key]: infer Value } ? Value : never;

/** The members of a union of objects, as one object. */
export type Merged<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** One key of each part that has it. */
export function collect<Part extends object, Key extends string>(parts: readonly Part[], key: Key) {
  return parts.filter((part) => key in part).map((part) => Reflect.get(part, key) as ValueOf<Part, Key>);
}

export function merged<Item extends object>(items: readonly Item[]): Merged<Item> {
  return Object.assign({}, ...items);
}

/** Zod's unions take a list that is known to have a member. */
export function nonEmpty<Item>([first, ...rest]: readonly Item[]): [Item, ...Item[]] {
  if (first === undefined) throw new Error('The list of kinds is empty: run npm run generate.');
  return [first, ...rest];
}
