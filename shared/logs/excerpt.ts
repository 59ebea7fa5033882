import { clip } from '../text.ts';
import { decisiveAt } from './signatures.ts';

/**
 * Shortens a long error from the middle. Its start says what was being done, and what went wrong is in the words of a
 * known error, or else at the end, where a chain of exceptions has its root.
 */
export function excerptOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.floor(length / 3);
  const room = length - head - 1;
  const from = Math.min((decisiveAt(text) ?? text.length) - Math.floor(room / 2), text.length - room);
  if (from <= head) return clip(text, length);
  return `${clip(text, head)} ${clip(text.slice(from).replace(/^[\udc00-\udfff]/, ''), room)}`;
}
