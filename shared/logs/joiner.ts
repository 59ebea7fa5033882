import type { Level } from '../evidence/logs.ts';
import { Entry } from './entry.ts';
import { frameIn, PYTHON_FRAME } from './frames.ts';
import { statedLevel } from './levels.ts';
import type { Line } from './line.ts';
import type { LogRecord } from './structured.ts';
import { TRACEBACK } from './trace.ts';

/** A record can be added to until at least this many later ones, of any stream, have begun. */
const WINDOW = 64;
/** How many lines of its own stream may stand between two lines of a trace. */
const MAX_BETWEEN = 12;
const MAX_STREAMS = 500;

/** Ruby's logger, once its time is taken out, and the request's id that Rails puts before each line. */
const RUBY_PREFIX = /^(?:[DIWEF], {1,3}#\d{1,9}\] {1,3}[A-Z]{3,5} -- \S{0,40}: ?)?(?:\[[\da-f-]{20,36}\] ?)?/;
/** Before an uncaught error, Node names the line that threw it, quotes it, and points at it. */
const SOURCE_NAME = /^(?:file:\/\/|node:|\/)\S{1,300}:\d{1,7}$/;
/** Most lines are like this, and can be part of no trace. */
const ROUTINE = /^\[?(?:INFO|DEBUG)\b/;
const CARET = /^\s{0,200}\^{1,200}\s*$/;
const MAY_BE_TRACE = /^(?:[\s#^}\]]|"\}|at |Caused by|goroutine |\[stack|Stack trace)/;
const REQUEST = /\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) /;

interface Stream {
  last?: Entry | undefined;
  /** The latest error, and the records since, which may be lines of its message or of another thread. */
  error?: Entry | undefined;
  between: Entry[];
  /** The next line is source code. */
  quoting?: boolean;
  /** Rails writes the time and the level on an empty line before an exception. */
  lead?: { at: number | undefined; level: Level | undefined } | undefined;
}

/** Joins each stack trace to its error, and hands on the records in the order in which they began. */
export function createJoiner(emit: (record: LogRecord) => void) {
  const streams = new Map<string, Stream>();
  const waiting: (Entry | LogRecord)[] = [];

  function handOn(item: Entry | LogRecord) {
    if (!(item instanceof Entry)) return emit(item);
    item.closed = true;
    if (!item.folded) emit(item.record);
  }

  function enqueue(item: Entry | LogRecord) {
    if (waiting.push(item) >= 2 * WINDOW) for (const oldest of waiting.splice(0, WINDOW)) handOn(oldest);
  }

  function streamNamed(name: string): Stream {
    let stream = streams.get(name);
    if (!stream) {
      if (streams.size >= MAX_STREAMS)
        for (const [key, { last }] of streams) if (last?.closed !== false) streams.delete(key);
      stream = { between: [] };
      streams.set(name, stream);
    }
    if (stream.last?.closed) stream.last = undefined;
    if (stream.error?.closed || stream.between.length > MAX_BETWEEN) stream.error = undefined;
    return stream;
  }

  function continuesError(stream: Stream, error: Entry, line: Line, bare: string): boolean {
    const text = error.bare(bare);
    if (!text.trim()) return true;
    const step = error.trace.stepFor(text);
    if (!step) return stream.last === error && !PYTHON_FRAME.test(text) && error.follow(line, text);
    const message = stream.between.filter((entry) => isMessageLine(entry, line));
    if (message.length < stream.between.length && !error.inTrace) return false;
    for (const entry of message) {
      entry.folded = true;
      error.trace.reasons.add(error.bare(entry.line.text.replace(RUBY_PREFIX, '')));
    }
    step();
    error.took(line, text);
    Object.assign(stream, { last: error, between: [] });
    return true;
  }

  function continues(stream: Stream, line: Line, text: string): boolean {
    const { error, last } = stream;
    if (error && continuesError(stream, error, line, text)) return true;
    if (PYTHON_FRAME.test(text)) return false;
    // A read may begin in the middle of a trace.
    if (!last || last === error) return MAY_BE_TRACE.test(text) && (CARET.test(text) || frameIn(text) !== undefined);
    const step = (last.inTrace || MAY_BE_TRACE.test(text)) && last.trace.stepFor(text);
    if (step) step();
    else if (!last.follow(line, text)) return false;
    if (last.troubled) Object.assign(stream, { error: last, between: [] });
    return true;
  }

  function begin(stream: Stream, line: Line, text: string) {
    const { lead } = stream;
    const headless = PYTHON_FRAME.test(text);
    const traceback = headless || (text.includes('Traceback') && TRACEBACK.test(text));
    const first = traceback ? `${headless ? '' : text.replace(TRACEBACK, '')}Traceback`.trim() : line.text;
    const stated = statedLevel(first) ?? (line.stamped ? undefined : lead?.level);
    const level = traceback && stated !== 'fatal' ? 'error' : stated;
    const entry = new Entry(traceback || lead ? { ...line, text: first, at: line.at ?? lead?.at } : line, level);
    if (headless) entry.trace.stepFor(text)?.();
    else if (traceback) entry.beginPython(text);
    stream.last = entry;
    stream.lead = undefined;
    if (entry.saysTrouble || (entry.troubled && !stream.error?.inTrace))
      Object.assign(stream, { error: entry, between: [] });
    else if (stream.error) stream.between.push(entry);
    enqueue(entry);
  }

  return {
    line(line: Line) {
      const stream = streamNamed(line.origin.stream);
      const { quoting } = stream;
      if (quoting) stream.quoting = false;
      if (!stream.error?.isPrefixed && ROUTINE.test(line.text)) return begin(stream, line, line.text);
      const text = line.text.replace(RUBY_PREFIX, '');
      if (!text.trim()) {
        if (line.stamped && line.text.trim()) stream.lead = { at: line.at, level: statedLevel(line.text) };
      } else if (SOURCE_NAME.test(text)) Object.assign(stream, { quoting: true, last: undefined, error: undefined });
      else if (quoting && !statedLevel(text)) return;
      else if (!continues(stream, line, text)) begin(stream, line, text);
    },

    /** A record that came whole, as a JSON line does. */
    record(record: LogRecord, name: string): void {
      const stream = streams.get(name);
      if (stream) stream.last = undefined;
      enqueue(record);
    },

    end(): void {
      for (const item of waiting.splice(0)) handOn(item);
    },
  };
}

/** Whether a record that stands between an error and a line of its trace is part of the error's message. */
function isMessageLine({ level, line }: Entry, frame: Line): boolean {
  return !level && (!line.stamped || frame.stamped) && !REQUEST.test(line.text);
}
