import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from './errors.ts';

/** Why bytes could not be read, to follow a colon. */
export const NOT_TEXT = 'it is binary, or in an encoding other than UTF-8 or UTF-16 with a byte order mark';

/** The one way from bytes to text: UTF-8, or what the byte order mark at the `start` of the file names. */
export function decoderFor(start: Uint8Array, options?: TextDecoderOptions): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', options);
}

/** Text in which every character counts, such as a password: one invalid byte is an error. */
export function decodeText(bytes: Uint8Array): string {
  try {
    const text = decoderFor(bytes, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // The decoder does not say where, so the line is found below.
  }
  const [readable = ''] = decoderFor(bytes)
    .decode(bytes)
    .split(/[\0\ufffd]/, 1);
  throw new InputError(`Line ${readable.split('\n').length} cannot be read: ${NOT_TEXT}. Save it as UTF-8.`);
}

/** Invalid bytes are read as U+FFFD. A line with a few of them, or with a run of zeros, can still be understood. */
export function isUnreadable(line: string): boolean {
  const start = line.slice(0, 200);
  return (start.match(/\ufffd|\0+/g)?.length ?? 0) > start.length / 5;
}

/** The JSON in a file or a request's body. `what` begins an error's message. */
export function decodeJson(bytes: Uint8Array, what: string): unknown {
  const text = decodeText(bytes);
  if (text.trim() === '') throw new InputError(`${what} is empty; it must be JSON.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${what} is not valid JSON: ${syntaxProblem(messageOf(error), text)}.`);
  }
}

/** The parser's message with a line number, and without the piece of the text that it may quote. */
function syntaxProblem(message: string, text: string): string {
  if (/^\s*(?:\/[/*]|#)/.test(text)) return 'it begins with a comment, which JSON does not allow';
  const [problem = ''] = message.split(/, (?:\.{3})?"| in JSON| at position/, 1);
  const position = /at position (\d+)/.exec(message)?.[1];
  const where = position ? ` on line ${text.slice(0, Number(position)).split('\n').length}` : '';
  return problem.startsWith('"') ? 'it is plain text' : `${problem.charAt(0).toLowerCase()}${problem.slice(1)}${where}`;
}
