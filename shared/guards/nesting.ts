import { InputError } from '../errors.ts';

const MAX_DEPTH = 200;

/** Whether a value is too deep to walk without running out of stack. One that contains itself is too. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((member) => isTooDeep(member, depth + 1));
}

/** `what` begins the error's message. */
export function refuseDeep(value: unknown, what: string): void {
  if (!isTooDeep(value)) return;
  throw new InputError(`${what} is nested more than ${MAX_DEPTH} levels deep. Flatten it, or give it as text.`);
}

/** Some providers hand over arguments and results as JSON text, where key order and spacing would count. */
export function parsedIfJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  // Parsing would round a very long number, and two ids could become one.
  if (/[:,[]\s*\d{17}/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isTooDeep(parsed) ? value : parsed;
  } catch {
    return value;
  }
}
