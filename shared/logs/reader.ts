import { withUsualNames } from './field-names.ts';
import { statedLevel } from './levels.ts';
import { parseLogfmt } from './logfmt.ts';
import { type Fields, isFields, type LogRecord, parseJson, recordOf, timeField } from './structured.ts';
import { createClock, fromEpoch } from './time.ts';

/** The rest of a longer line is not read. */
export const MAX_LINE = 64 * 1024;
const MAX_REASON = 400;
const MAX_RECORD = 2000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with ESC
const COLOURS = /\u001b\[[\d;]{0,20}m/g;
/** What `docker compose logs` and `kubectl logs --prefix` put before each line. */
const CONTAINER_NAME = /^(?:[a-z][\w.-]{0,80}[-_]\d{1,3} {1,40}\| |\[pod\/[\w./-]{1,200}\] )/;
const CONTAINER_STREAM = /^std(?:out|err) [FP] /;
/** Lines that belong to the record before them and add nothing to it. */
const FRAME = new RegExp(
  `^(?:${[
    /\s{1,40}(?:at |File "|from |\.\.\. \d|\^)|at [\w$.<>]{1,300}\(/,
    /"?[}\]]\W{0,3}$|Node\.js v\d|<--- |----- Native stack| ?\d{1,3}: 0x/, // Node
    /#\d{1,4} |\[stacktrace\]|Stack trace:/, // PHP
    /goroutine \d|\[signal |runtime stack:/, // Go
    /During handling of|The above exception/, // Python
  ]
    .map(({ source }) => source)
    .join('|')})`,
);
const GO_FRAME = /^(?:\t|created by |exit status |[\w./*()[\]-]{1,300}\(.{0,300}\)$)/;
const POSTGRES_DETAIL = /\b(?:STATEMENT|DETAIL|HINT|CONTEXT|QUERY): {2}/;
/** Lines that go on to say why the record before them failed. */
const REASON = /^(?:\s|Caused by:|\[previous exception\]|(?:[a-z]\w{0,40}\.){1,12}[A-Z][\w$]{0,80}(?::|$))/;
/** Some loggers indent their lines, which still have levels of their own. */
const OWN_LEVEL = /^\s{1,8}\[?(?:INFO|WARN|ERROR|FATAL|DEBUG)/;
const TRACEBACK = 'Traceback (most recent call last)';

interface Reader {
  /** One line, or one event of several lines, with the time that its source gave it. */
  read(text: string, at?: number): void;
  end(): void;
}

/** Turns lines into records: unwraps them, reads their time and format, and joins a stack trace to its error. */
export function createReader(now: Date, emit: (record: LogRecord) => void): Reader {
  const clock = createClock(now);
  let open: LogRecord | undefined;
  let trace: 'python' | 'go' | undefined;

  function start(record?: LogRecord) {
    if (open) emit(open);
    open = record;
    trace = undefined;
  }

  function explain(record: LogRecord, reason: string) {
    // The last reason in a chain is the root one, so it displaces those before it when there is no room.
    record.text = `${record.text.slice(0, MAX_RECORD - MAX_REASON)} | ${reason.trim().slice(0, MAX_REASON)}`;
  }

  function continues(text: string, at: number | undefined, dated: boolean): boolean {
    if (text.startsWith(TRACEBACK)) {
      if (!open || open.level === 'info' || !(open.level || open.text.startsWith('Traceback'))) {
        start({ at, text: 'Traceback', level: 'error' });
      }
      trace = 'python';
      return true;
    }
    if (!open) return false;
    if (trace === 'python' && /^\s/.test(text)) return true;
    if (FRAME.test(text) || (trace === 'go' && GO_FRAME.test(text))) {
      if (/^(?:goroutine|runtime stack)/.test(text)) trace = 'go';
      return true;
    }
    if (dated) return POSTGRES_DETAIL.test(text);
    if (trace === 'python') trace = undefined;
    else if (!REASON.test(text) || OWN_LEVEL.test(text)) return false;
    else if (open.level === 'info') return /^\s/.test(text);
    else if (!open.level && !/Error|Exception/.test(open.text)) return false;
    explain(open, text);
    return true;
  }

  function timeOf(fields: Fields): number | undefined {
    const value = timeField(fields);
    if (typeof value === 'string') return clock(value)?.at ?? fromEpoch(Number(value));
    return typeof value === 'number' ? fromEpoch(value) : undefined;
  }

  function readFields(written: Fields, line: string, outerAt: number | undefined, depth: number) {
    const fields = withUsualNames(written);
    const at = outerAt ?? timeOf(fields);
    const events = fields.logEvents;
    // Docker, Fluent Bit and CloudWatch Logs each wrap the program's own line in JSON of theirs.
    const wrapped = fields.log ?? (fields.ingestionTime || fields.logStreamName ? fields.message : undefined);
    if (depth < 3 && Array.isArray(events)) {
      for (const event of events.filter(isFields)) {
        if (typeof event.message === 'string') read(event.message, timeOf(event), depth + 1);
      }
    } else if (depth < 3 && typeof wrapped === 'string') read(wrapped, at, depth + 1);
    else start(recordOf(fields, at, line));
  }

  function readLine(raw: string, outerAt: number | undefined, depth: number) {
    const line = raw.replace(COLOURS, '');
    if (!line.trim()) return;
    const fields = parseJson(line) ?? parseLogfmt(line);
    if (fields) return readFields(fields, line, outerAt, depth);

    const name = depth < 3 ? CONTAINER_NAME.exec(line) : null;
    if (name) return readLine(line.slice(name[0].length), outerAt, depth + 1);

    const stamp = clock(line);
    const at = outerAt ?? stamp?.at;
    let text = line;
    if (stamp) {
      const rest = line.slice(stamp.end + 1);
      if (stamp.start === 0 && depth < 3) {
        if (CONTAINER_STREAM.test(rest)) return readLine(rest.slice(9), at, depth + 1);
        const inner = parseJson(rest) ?? parseLogfmt(rest);
        if (inner) return readFields(inner, rest, at, depth + 1);
      }
      const lead = stamp.start === 0 ? '' : line.slice(0, stamp.start).replace(/\[$/, '');
      text = lead ? `${lead} ${rest}` : rest;
    }
    if (!continues(text, at, stamp !== undefined)) start({ at, text, level: statedLevel(text) });
  }

  function read(text: string, at?: number, depth = 0) {
    const kept = text.slice(0, MAX_LINE);
    const fields = parseJson(kept);
    if (fields) return readFields(fields, kept, at, depth);
    // Lambda keeps a stack trace in one event by writing its line breaks as carriage returns.
    if (!kept.includes('\n') && !kept.includes('\r')) return readLine(kept, at, depth);
    for (const line of kept.split(/[\r\n]/)) readLine(line, at, depth);
  }

  return { read: (text, at) => read(text, at), end: () => start() };
}
