import { messageOf } from '../errors.ts';
import { clip } from '../text.ts';

/** Says where in a value JSON would change, drop or choke on something, and what that is. */
export class NotJsonError extends Error {
  constructor(path: string, what: string) {
    super(`${path} ${what}`);
  }
}

const INSTEAD: Readonly<Record<string, string>> = {
  Map: 'Use Object.fromEntries().',
  Set: 'Use an array.',
  Promise: 'Await it first.',
  Error: 'Use its message.',
  BigInt: 'Use a string.',
};
/** Hashing recurses, so it has a limit too. */
export const MAX_DEPTH = 1000;
const BOXES = ['String', 'Number', 'Boolean'];

/** `Object`, `Map`, `Promise` and so on. Unlike `instanceof`, this also knows objects from another realm, as in jest. */
export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/**
 * Copies a value as it will be read back from JSON. Two changes are allowed: a property that is undefined is left out,
 * and an object with `toJSON`, such as a Date, becomes what that returns. Any other throws a `NotJsonError`.
 */
export function jsonValue(value: unknown, path: string): unknown {
  try {
    return copy(value, path, new Set());
  } catch (error) {
    // A getter or a `toJSON` threw.
    throw error instanceof NotJsonError ? error : new NotJsonError(path, `cannot be read: ${messageOf(error)}.`);
  }
}

/** The properties of an object that hold a value. Throws a `NotJsonError` if it has content that they leave out. */
export function propertiesOf(value: unknown, path: string): [string, unknown][] {
  const kind = kindOf(value);
  if (typeof value !== 'object' || value === null || kind !== 'Object') throw wrongKind(path, kind);
  const symbol = Object.getOwnPropertySymbols({ ...value })[0];
  if (symbol) throw new NotJsonError(path, `has the key ${String(symbol)}, which JSON drops.`);
  if (hidesContent(value)) {
    const name = value.constructor?.name ?? 'Object';
    throw new NotJsonError(path, `(${name}) has private or inherited content, which JSON drops. Give it a toJSON().`);
  }
  return Object.entries(value).filter(([, item]) => item !== undefined);
}

function copy(given: unknown, path: string, parents: Set<unknown>): unknown {
  const value = unwrapped(given, path);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  // JSON writes -0 as 0, which equals it.
  if (typeof value === 'number' && Number.isFinite(value)) return value || 0;
  if (typeof value === 'number' || value === undefined) {
    throw new NotJsonError(path, `is ${value}, which JSON cannot hold. Use null.`);
  }
  if (parents.has(given)) throw new NotJsonError(path, 'refers back to an object that contains it.');
  if (parents.size >= MAX_DEPTH) throw new NotJsonError(clip(path, 80), `is nested more than ${MAX_DEPTH} deep.`);

  parents.add(given);
  const copied = Array.isArray(value)
    ? copyArray(value, path, parents)
    : Object.fromEntries(propertiesOf(value, path).map(([key, item]) => [key, copy(item, `${path}.${key}`, parents)]));
  parents.delete(given);
  return copied;
}

function copyArray(array: readonly unknown[], path: string, parents: Set<unknown>): unknown[] {
  // Unlike `map`, `from` visits the holes.
  const items = Array.from(array, (item, index) => copy(item, `${path}[${index}]`, parents));
  const [named] = Object.entries(array)
    .slice(array.length)
    .filter(([, item]) => item !== undefined);
  if (named) throw new NotJsonError(`${path}.${named[0]}`, 'is a named property of an array, which JSON drops.');
  return items;
}

/** What JSON writes in a value's place. */
function unwrapped(value: unknown, path: string): unknown {
  const kind = kindOf(value);
  if (kind === 'Date' && Number.isNaN(Number(value))) throw new NotJsonError(path, 'is an invalid Date.');
  // A Buffer has a `toJSON`, but what is read back from that is not bytes.
  if (ArrayBuffer.isView(value)) throw new NotJsonError(path, `is binary data (${kind}). Use a base64 string.`);
  const object: { toJSON?: unknown } = Object(value);
  if (typeof object.toJSON === 'function') return object.toJSON();
  return BOXES.includes(kind) ? object.valueOf() : value;
}

/** An instance of a class is as good as a plain object, if its own properties are all that it holds. */
function hidesContent(object: object): boolean {
  for (const key in object) if (!Object.hasOwn(object, key)) return true;
  const members = inheritedMembers(Object.getPrototypeOf(object));
  if (members.length > 0 && Object.keys(object).length === 0) return true;
  // A getter that works on the object and fails on a copy of its properties reads a private field.
  return members.some(({ get }) => get && throws(() => get.call(copyOf(object))) && !throws(() => get.call(object)));
}

function inheritedMembers(prototype: object | null): PropertyDescriptor[] {
  // The last of the chain is Object.prototype.
  if (!prototype || !Object.getPrototypeOf(prototype)) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([key]) => key !== 'constructor');
  return [...own.map(([, member]) => member), ...inheritedMembers(Object.getPrototypeOf(prototype))];
}

function copyOf(object: object): object {
  return Object.setPrototypeOf({ ...object }, Object.getPrototypeOf(object));
}

function throws(run: () => unknown): boolean {
  try {
    run();
    return false;
  } catch {
    return true;
  }
}

function wrongKind(path: string, kind: string): NotJsonError {
  const article = /^[AEIO]/.test(kind) ? 'an' : 'a';
  return new NotJsonError(path, `is ${article} ${kind}, which JSON cannot hold. ${INSTEAD[kind] ?? ''}`.trim());
}
