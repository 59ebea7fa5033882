import type { Level } from '../evidence/logs.ts';
import { levelNamed } from './levels.ts';
import { readTrace, tracesIn } from './whole-traces.ts';

/** The fields of a JSON or logfmt line. */
export type Fields = Readonly<Record<string, unknown>>;

/** One thing that was logged, in whatever format. */
export interface LogRecord {
  readonly at: number | undefined;
  /** What it says, without its time. The reasons in its stack trace are added to it. */
  text: string;
  readonly level: Level | undefined;
  /** The frame of its stack trace that is nearest to the error and in the application's own code. */
  frame?: string | undefined;
  /** An HTTP status and a duration, where they came as fields and not in the text. */
  readonly status?: number | undefined;
  readonly durationMs?: number | undefined;
}

export const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

export function parseJson(text: string): Fields | undefined {
  // A failed parse costs a hundred good ones, so text that only starts like JSON is not tried.
  if (!/^\{\s{0,40}"/.test(text) || !text.trimEnd().endsWith('}')) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const timeField = (f: Fields) =>
  f.time ?? f.timestamp ?? f.ts ?? f['@timestamp'] ?? f['@t'] ?? f.asctime ?? f.start_time ?? f.date ?? f.t;

const NOTHING: Fields = {};
const inside = (value: unknown) => (isFields(value) ? value : NOTHING);
const words = (value: unknown) => (typeof value === 'string' ? value : '');
const amount = (value: unknown) => (typeof value === 'number' ? value : Number(words(value)));
const join = (a: string, b: string, between = ' ') => (a && b ? a + between + b : a || b);

/** An error as loggers write it: a string, a stack trace, or an object with its cause inside. */
function errorText(error: unknown, depth = 0): string {
  if (typeof error === 'string') return error === 'null' || error === '<nil>' ? '' : withoutFrames(error);
  if (!isFields(error) || depth > 3) return '';
  if (Array.isArray(error)) return errorText(error[0], depth + 1);
  const name = words(error.type ?? error.name ?? error.class ?? error.errorType ?? error.exc_type);
  const message = errorText(words(error.message ?? error.errorMessage ?? error.exc_value) || words(error.stack));
  const code = words(error.code);
  const inner = error.cause ?? error.previous ?? inside(error.errors ?? error.aggregateErrors)[0];
  return join(join(join(name, message, ': '), message.includes(code) ? '' : code), errorText(inner, depth + 1), ': ');
}

const withoutFrames = (text: string) => (text.includes('\n') ? readTrace(text).text : text);

const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000 };

/** Only fields whose unit is known: a bare `duration` is seconds to one logger and nanoseconds to the next. */
function durationOf(f: Fields): number | undefined {
  const ms = f.responseTime ?? f.duration_ms ?? f.durationMs ?? f.latency_ms ?? f.latencyMs ?? f.elapsed_ms ?? f.ms;
  if (ms !== undefined) return amount(ms);
  if (f.request_time !== undefined) return amount(f.request_time) * 1000;
  const written = f.duration ?? f.latency ?? f.took ?? f.elapsed;
  if (typeof written !== 'string') return undefined;
  const [, length, unit = ''] = /^([\d.]{1,20}) ?(ns|us|µs|ms|s)$/.exec(written) ?? [];
  return length ? Number(length) * (UNIT_MS[unit] ?? 1) : undefined;
}

/** Lambda's own JSON records say how an invocation ended. */
function platformText({ type, record }: Fields): string {
  if (!isFields(record) || !words(type).startsWith('platform.')) return '';
  return join(join(words(type), words(record.status), ' Status: '), words(record.errorType));
}

const DETAIL = /err|exc|reason|cause|detail|code/i;

/** Loggers have many names for the field that says why. */
function withDetails(text: string, fields: Fields): string {
  const details = Object.keys(fields).filter((key) => DETAIL.test(key) && !/status|response/i.test(key));
  return details.slice(0, 5).reduce((all, key) => {
    const detail = errorText(fields[key]);
    return all.includes(detail) ? all : join(all, detail, ': ');
  }, text);
}

/** `outerLevel` is the level that the line's wrapper gave it. */
export function recordOf(f: Fields, at: number | undefined, line: string, outerLevel?: Level): LogRecord {
  const request = inside(f.req ?? f.request ?? f.http);
  const code = amount(
    f.status ??
      f.statusCode ??
      f.status_code ??
      f.response_code ??
      inside(f.res ?? f.response).statusCode ??
      request.status_code,
  );
  const status = code >= 100 && code < 600 ? code : undefined;
  const path = words(f.path ?? f.url ?? f.uri ?? f.route ?? request.url ?? request.path ?? f.request);
  const route = join(words(f.method ?? request.method), path.includes('?') ? path.slice(0, path.indexOf('?')) : path);
  const said = f.msg ?? f.message ?? f.event ?? f['@m'] ?? f['@mt'] ?? f.body;
  const message = errorText(said) || platformText(f);
  const error = errorText(
    f.err ??
      f.error ??
      f.exception ??
      f.exc_info ??
      f.stack_trace ??
      f.thrown ??
      f['@x'] ??
      (f.errorMessage ? f : f.stack),
  );
  const flags = words(f.response_flags);

  const stated = levelNamed(
    f.level ?? f.severity ?? f.levelname ?? f.lvl ?? f['log.level'] ?? f['@l'] ?? f.error_severity ?? f.s,
  );
  const level = stated ?? outerLevel ?? (error ? 'error' : undefined);
  // On a line of information, only the word "error" shows that something failed.
  const [reason, between] = level === 'info' ? [error || errorText(f.e), ', error: '] : [error, ': '];
  let text = reason.includes(message) ? reason : join(message, reason, between);
  if (route || status) text = join(text, join(route, status ? String(status) : ''));
  if (flags && flags !== '-') text += ` response_flags=${flags}`;
  const durationMs = durationOf(f);
  if (level === 'info' || (!level && !words(said).includes('\n')))
    return { at, text: text || line, level, status, durationMs };

  const traces = tracesIn(f);
  // An error's `message` leaves out the causes that its trace has.
  for (const reason of traces.flatMap((trace) => trace.text.split(' | ')))
    if (!text.includes(reason.slice(reason.indexOf(': ') + 1).trim())) text = join(text, reason, ' | ');
  if (stated) text = withDetails(text, f);
  return { at, text: text || line, level, status, durationMs, frame: traces.find(({ frame }) => frame)?.frame };
}
