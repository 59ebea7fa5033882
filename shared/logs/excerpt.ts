import { clip } from '../text.ts';
import { decisiveAt } from './signatures.ts';

/**
 * Shortens a long error from the middle. Its start says what was being done, and what went wrong is in the words of a
 * known error, or else at the end, where a chain of exceptions has its root.
 */
export function excerptOf(whole: string, length: number): string {
  const text = withoutEchoes(whole);
  if (text.length <= length) return text;
  const head = Math.floor(length / 3);
  const room = length - head - 1;
  const from = Math.min((decisiveAt(text) ?? text.length) - Math.floor(room / 2), text.length - room);
  if (from <= head) return clip(text, length);
  return `${clip(text, head)} ${clip(text.slice(from).replace(/^[\udc00-\udfff]/, ''), room)}`;
}

/** Each layer of a chain of exceptions tends to repeat the message of the one that it wraps. */
function withoutEchoes(text: string): string {
  const parts = text.split(' | ', 20);
  if (parts.length === 20) return text;
  const messages = parts.map((part) => part.slice(part.indexOf(': ') + 1).trim());
  const isEcho = (part: string, index: number) =>
    messages.slice(1, index).some((earlier) => earlier.length >= 20 && part.endsWith(earlier));
  return parts.filter((part, index) => !isEcho(part, index)).join(' | ');
}
