import { clip, oneLine, plural, whole } from '../text.ts';
import type { Hint } from './hints.ts';

export const quote = (text: string, length = 140) => `"${clip(oneLine(text), length)}"`;

/** Three significant digits, with no exponent. */
export const figure = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const clockTime = (at: string | number) => `${new Date(at).toISOString().slice(11, 19)} UTC`;

/** "2026-03-01 14:05 UTC", for a sentence that will be read on another day. */
export const dateAndTime = (at: string) => `${at.slice(0, 16).replace('T', ' ')} UTC`;

/** "a, b, c and 2 more". */
export function list(items: readonly string[]): string {
  const shown = items.length > 3 ? [...items.slice(0, 3), `${items.length - 3} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** A stored count includes the lines from before the incident, so a note on it must say so. */
export const countingEarlier = (before: number) =>
  before > 0 ? `, counting ${whole(before)} before the incident` : '';

/** An error whole, with where it was thrown and how often. */
export function told({ text, pattern }: Pick<Hint, 'text' | 'pattern'>): string {
  if (!pattern) return `"${text}"`;
  const count = pattern.count - pattern.before || pattern.count;
  const last = pattern.lastAt ? `, last at ${clockTime(pattern.lastAt)}` : '';
  return `"${text}"${pattern.frame ? ` at ${pattern.frame}` : ''} (${count === 1 ? 'once' : plural(count, 'time')}${last})`;
}
