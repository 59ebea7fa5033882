import type { Level } from '../evidence/logs.ts';
import { frameIn, RUBY_PLACE } from './frames.ts';
import type { Line } from './line.ts';
import type { LogRecord } from './structured.ts';
import { TRACEBACK, Trace } from './trace.ts';
import { escapedFrame } from './whole-traces.ts';

/** The lines of one trace are written at once. */
const SAME_MOMENT_MS = 2000;
/** `java.io.IOException: ...`, `System.TimeoutException (0x1): ...` */
const QUALIFIED = /^(?:[A-Za-z]\w{0,40}\.){1,12}[A-Z][\w$]{0,80}(?::| \(\w{1,12}\):|\s*$)/;
/** `TypeError: ...`, as Node and Ruby write it. */
const PLAIN = /^(?:[A-Z][\w:]{0,80})?(?:Error|Exception)(?:: | \()/;
/** It says only that an exception follows. */
const ANNOUNCES = /(?:[Uu]nhandled|[Uu]ncaught|[Uu]nexpected) ?(?:[Ee]rror|[Ee]xception|[Rr]ejection)[^:]{0,60}$/;
const EXCEPTION = /Error|Exception|\w::[A-Z]|\bpanic|^fatal error|(?:failed|terminated)(?: with)?:$|^\S{1,300}:in /;
const FAILURE = /err|exc|fail|retr|unable|could ?n|can ?n|time|lost|refus|:\s*$/i;
/** A line with a level or an answered request of its own, though some loggers indent it. */
const OWN_RECORD = /^\s{0,8}\[?(?:INFO|WARN|ERROR|FATAL|DEBUG)| HTTP\/[\d.]{1,3}" \d/;
/** How database drivers go on with a message on a line that is not indented. */
const GOES_ON =
  /^(?:connection to server |could not connect to server|server closed the|SSL |Multiple connection attempts|- host: |LINE \d{1,6}: |(?:FATAL|DETAIL|HINT|CONTEXT): {2}|Require stack:|- \/|### )/;
const SERVER_DETAIL = /\b(?:STATEMENT|DETAIL|HINT|CONTEXT|QUERY): {2}/;
/** .NET writes the level and the logger's name on one line, and the message on the next. */
const HEADING = /^(?:trce|dbug|info|warn|fail|crit): \S{1,300}\[\d{1,9}\]$/;

/** A message goes on after a colon, after a bare level and process, and after the space at which it was wrapped. */
const UNFINISHED = /:\s{0,9}$| $(?<=.{50}[^\s.] )|^(?:\s{0,9}\[[^\]]{1,80}\]){2,6}\s{0,9}$/;

const withoutDigits = (text: string) => text.replace(/\d/g, '0');

/** A record that later lines may still add to. */
export class Entry {
  /** It is an error, or reads like an exception, so a stack trace may follow. */
  readonly troubled: boolean;
  /** Its own words show that, and not only its wrapper, which may call all of standard error an error. */
  readonly saysTrouble: boolean;
  /** It turned out to be a line of an earlier record's message. */
  folded = false;
  /** It has been handed on. */
  closed = false;
  #trace: Trace | undefined;
  #lastAt: number | undefined;
  #lastSaid: string;
  /** What a logger puts before every line of the trace. */
  #prefix = '';
  /** Its frames have times too, so a time does not show that a new record begins. */
  #allStamped = false;

  constructor(
    readonly line: Line,
    readonly level: Level | undefined,
  ) {
    this.saysTrouble = level ? level !== 'info' : EXCEPTION.test(line.text);
    this.troubled = this.saysTrouble || (level ?? line.origin.level ?? 'info') !== 'info';
    this.#lastAt = line.at;
    this.#lastSaid = line.text;
  }

  get trace(): Trace {
    this.#trace ??= new Trace(this.line.text);
    return this.#trace;
  }

  get inTrace(): boolean {
    return this.#trace !== undefined && (this.#trace.hasFrames || this.#trace.python !== undefined);
  }

  get isPrefixed(): boolean {
    return this.#prefix !== '';
  }

  /** The line without the prefix that this record's other lines have. */
  bare(text: string): string {
    const { length } = this.#prefix;
    return length > 0 && withoutDigits(text.slice(0, length)) === this.#prefix ? text.slice(length) : text;
  }

  beginPython(text: string): void {
    this.#prefix = withoutDigits(text.replace(TRACEBACK, '').trimEnd()).replace(/.$/, '$& ');
    this.trace.beginPython(text);
  }

  /** Takes a line that comes straight after it and goes on with its message, or begins its trace. */
  follow(line: Line, text: string): boolean {
    const { at } = line;
    const stamped = line.stamped && !this.#allStamped;
    if (stamped && SERVER_DETAIL.test(text)) return true;
    if (at !== undefined && this.#lastAt !== undefined && Math.abs(at - this.#lastAt) > SAME_MOMENT_MS) return false;
    const indented = /^\s/.test(text) && !OWN_RECORD.test(text);
    if (!this.troubled) {
      if (indented && HEADING.test(this.line.text)) return this.#say(text, at);
      return indented && !stamped && this.level === 'info';
    }
    if (text.includes('Traceback') && TRACEBACK.test(text)) return this.#takeTraceback(text);
    if (this.#takePrefixedFrame(line.text)) return true;
    if (indented) return this.#say(text, at);
    if (!stamped && GOES_ON.test(text) && (this.inTrace || EXCEPTION.test(this.#lastSaid))) return this.#say(text, at);
    const isFirst = this.level && this.#lastSaid === this.line.text && !this.inTrace && this.#mayHaveThrown;
    const thrown = QUALIFIED.test(text) || (!line.stamped && ANNOUNCES.test(this.line.text) && PLAIN.test(text));
    if ((isFirst && thrown) || this.#isRubyCause(text)) {
      this.trace.begin(text);
      this.#lastSaid = text;
      return true;
    }
    return !stamped && UNFINISHED.test(this.#lastSaid) && !OWN_RECORD.test(text) && this.#say(text, at);
  }

  /** A line of its trace has been read. */
  took({ at, stamped }: Line, text: string): void {
    this.#allStamped = stamped;
    this.#lastAt = at ?? this.#lastAt;
    this.#lastSaid = this.#trace?.python === 'message' ? text : '';
  }

  get record(): LogRecord {
    const { at, origin, text: first } = this.line;
    const tagged = (text: string) => (origin.tag ? `${origin.tag} ${text}` : text);
    const level = this.level ?? origin.level;
    if (!this.troubled && !this.#trace) return { at, text: tagged(first), level };
    const { text, frame } = this.trace;
    const thrown = this.troubled && this.inTrace && !/Warning\b/.test(first);
    return {
      at,
      text: tagged(text),
      level: level ?? (thrown ? 'error' : undefined),
      frame: frame ?? escapedFrame(first),
    };
  }

  #say(text: string, at: number | undefined): true {
    this.trace.reasons.add(text);
    this.#lastAt = at ?? this.#lastAt;
    this.#lastSaid = text;
    return true;
  }

  /** A crash may come long after a warning that has nothing to do with it. */
  get #mayHaveThrown(): boolean {
    return this.level !== 'warn' || FAILURE.test(this.line.text);
  }

  /** Ruby writes an exception's cause as if it were a second crash. */
  #isRubyCause(text: string): boolean {
    const first = this.line.text;
    return this.inTrace && RUBY_PLACE.test(first) && RUBY_PLACE.test(text) && text !== first;
  }

  #takeTraceback(text: string): boolean {
    const prefix = text.replace(TRACEBACK, '').trim();
    if (this.inTrace || !this.#mayHaveThrown || !withoutDigits(this.line.text).startsWith(withoutDigits(prefix)))
      return false;
    this.beginPython(text);
    return true;
  }

  /** Takes a frame that was logged as a line of its own, with the same level and logger's name before it. */
  #takePrefixedFrame(text: string): boolean {
    const start = text.slice(0, 200).search(/(?<=\S )(?:\s{1,12}at |#0 )/);
    const prefix = withoutDigits(text.slice(0, Math.max(start, 0)));
    if (!prefix || withoutDigits(this.line.text.slice(0, start)) !== prefix || !frameIn(text.slice(start)))
      return false;
    this.#prefix = prefix;
    this.trace.stepFor(text.slice(start))?.();
    return true;
  }
}
