import type { Level } from '../evidence/logs.ts';
import { type Fields, isFields } from './structured.ts';
import { levelOfPriority } from './syslog.ts';

/** A program's own line, inside the JSON of whatever collected it. */
export interface Wrapped {
  readonly text: string;
  readonly stream: string;
  readonly level?: Level | undefined;
  /** It is a piece of a line, and more follow. It is `perhaps` one where only a missing line break says so. */
  readonly more: boolean | 'perhaps';
}

/** Docker splits at 16,384 bytes. A character that it cuts in two changes the count a little. */
const PIECE_BYTES = 16_300;

const isTrue = (value: unknown) => value === true || value === 'true';
const nameOf = (...parts: unknown[]) => parts.filter((part) => part && typeof part !== 'object').join(' ');

/** The journal writes a message that has control characters, such as colours, as a list of bytes. */
function journalText(message: unknown): unknown {
  const isBytes = Array.isArray(message) && message.every((byte) => typeof byte === 'number');
  return isBytes ? new TextDecoder().decode(Uint8Array.from(message)) : message;
}

function isPiece(f: Fields, text: string): Wrapped['more'] {
  const tag = f._p ?? f.logtag;
  if (tag) return tag === 'P';
  if (f.partial_message) return isTrue(f.partial_message) && !isTrue(f.partial_last);
  if (text.endsWith('\n')) return false;
  if (text.length >= PIECE_BYTES / 3 && new TextEncoder().encode(text).length >= PIECE_BYTES) return true;
  // Docker ends each whole line with a line break, but collectors strip it, so its absence alone proves nothing.
  return f.log && f.stream && f.time && !f.kubernetes ? 'perhaps' : false;
}

/** Docker's, Fluent Bit's, CloudWatch Logs', the journal's and GELF's. */
export function wrappedIn(f: Fields): Wrapped | undefined {
  const line = f.log ?? (f.ingestionTime || f.logStreamName || f.logtag || f._p ? f.message : undefined);
  if (typeof line === 'string') {
    const pod = isFields(f.kubernetes) ? nameOf(f.kubernetes.pod_name, f.kubernetes.container_name) : '';
    const stream = nameOf(pod, f.container_id, f.logStreamName, f.stream ?? f.source);
    return { text: line, stream, more: isPiece(f, line) };
  }
  const entry = (f.PRIORITY ?? f.__REALTIME_TIMESTAMP) === undefined ? undefined : journalText(f.MESSAGE);
  if (typeof entry === 'string') {
    return {
      text: entry,
      stream: nameOf(f._HOSTNAME, f.CONTAINER_ID ?? f._PID, f.PRIORITY),
      level: levelOfPriority(f.PRIORITY),
      more: f._LINE_BREAK === 'line-max' || (isTrue(f.CONTAINER_PARTIAL_MESSAGE) && !isTrue(f.CONTAINER_PARTIAL_LAST)),
    };
  }
  if (typeof f.short_message !== 'string' || typeof f.level !== 'number') return undefined;
  const full = typeof f.full_message === 'string' ? f.full_message : '';
  return {
    text: full.includes(f.short_message) ? full : `${f.short_message}\n${full.replace(/^(?!Traceback)/, ' ')}`,
    stream: nameOf(f.host, f._container_id, f.level),
    level: levelOfPriority(f.level),
    more: false,
  };
}
