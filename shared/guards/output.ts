import type { Violation } from '../contract/agents.ts';
import { messageOf } from '../errors.ts';
import { oneLine, plural } from '../text.ts';
import { countWords, linksOnlyTo, placeholderIn, textsIn } from './content.ts';
import { fingerprint } from './fingerprint.ts';
import { refuseDeep } from './nesting.ts';
import { quote } from './quote.ts';

const REMEMBERED_VALUES = 500;

/** What one field of an agent's output must be like. It must be there, whatever else is asked. */
export interface OutputCheck {
  /**
   * A dotted path, such as `post.images.0`.
   * @default - the whole output
   */
  readonly field?: string;
  readonly minWords?: number;
  /** Text that must not appear, in any case. */
  readonly excludes?: readonly string[];
  /** Refuses lorem ipsum, `TODO`, `{{name}}`, stock placeholder images and their like. */
  readonly noPlaceholders?: boolean;
  /** Refuses a value that one of the last 500 runs had, case and spacing aside. */
  readonly unique?: boolean;
  /** Bounds on a number, or on a list's length. */
  readonly min?: number;
  readonly max?: number;
  /** The agent's own site. Refuses a field whose links all point there. */
  readonly linksBeyond?: string;
  /** Your own check. It returns what is wrong, or nothing. */
  readonly test?: (value: unknown, output: unknown) => string | undefined;
}

/** Fingerprints of earlier runs' values, by field. */
export type ValueMemory = Readonly<Record<string, readonly string[]>>;

export function checkOutput(output: unknown, checks: readonly OutputCheck[], earlier: ValueMemory = {}): Violation[] {
  refuseDeep(output, 'output');
  return checks.flatMap((check) => {
    const value = fieldOf(output, check.field);
    const faults = value == null ? ['is missing'] : faultsOf(value, output, check, valuesOf(earlier, check));
    const subject = check.field ? `"${check.field}"` : 'The output';
    return faults.map((fault) => ({ guard: 'output' as const, reason: `${subject} ${fault}.` }));
  });
}

export function rememberValues(earlier: ValueMemory, output: unknown, checks: readonly OutputCheck[]): ValueMemory {
  const remembered = checks
    .filter((check) => check.unique)
    .map((check) => {
      const value = fieldOf(output, check.field);
      const values = [...valuesOf(earlier, check), ...(value == null ? [] : [identityOf(value)])];
      return [check.field ?? '', values.slice(-REMEMBERED_VALUES)];
    });
  return Object.fromEntries(remembered);
}

function valuesOf(earlier: ValueMemory, { field = '' }: OutputCheck): readonly string[] {
  return (Object.hasOwn(earlier, field) && earlier[field]) || [];
}

function faultsOf(value: unknown, output: unknown, check: OutputCheck, earlier: readonly string[]): string[] {
  const texts = textsIn(value);
  const text = texts.join('\n');
  const faults: (string | false | undefined)[] = [];
  if (check.minWords) {
    const words = countWords(text);
    faults.push(words < check.minWords && `has ${plural(words, 'word')}, and the least is ${check.minWords}`);
  }
  for (const excluded of check.excludes ?? []) {
    faults.push(text.toLowerCase().includes(excluded.toLowerCase()) && `contains ${quote(excluded)}`);
  }
  const placeholder = check.noPlaceholders && placeholderIn(text);
  faults.push(
    placeholder && `has the leftover placeholder ${quote(placeholder)}`,
    check.unique && earlier.includes(identityOf(value)) && `repeats an earlier run's value, ${quote(value)}`,
    rangeFault(value, check),
    check.linksBeyond && linksOnlyTo(check.linksBeyond, texts) && `links only to its own site, ${check.linksBeyond}`,
    ownFault(value, output, check),
  );
  return faults.filter((fault): fault is string => Boolean(fault));
}

function rangeFault(value: unknown, { min, max }: OutputCheck): string | undefined {
  if (min === undefined && max === undefined) return undefined;
  const numeric = typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');
  const amount = Array.isArray(value) ? value.length : numeric ? Number(value) : Number.NaN;
  if (Number.isNaN(amount)) return `is ${quote(value)}, not a number`;
  const has = Array.isArray(value) ? `has ${plural(amount, 'item')}` : `is ${amount}`;
  if (min !== undefined && amount < min) return `${has}, and the least is ${min}`;
  return max !== undefined && amount > max ? `${has}, and the most is ${max}` : undefined;
}

function ownFault(value: unknown, output: unknown, { test }: OutputCheck): string | undefined {
  try {
    const fault = test?.(value, output);
    return fault && `fails its test: ${fault}`;
  } catch (error) {
    return `could not be tested: ${messageOf(error)}`;
  }
}

function fieldOf(output: unknown, field?: string): unknown {
  if (field === undefined) return output;
  const member = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return member(output, field) ?? field.split('.').reduce(member, output);
}

function identityOf(value: unknown): string {
  return fingerprint(typeof value === 'string' ? oneLine(value).normalize().toLowerCase() : value);
}
