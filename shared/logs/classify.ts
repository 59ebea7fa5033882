import type { Level } from '../evidence/logs.ts';
import { type AccessFormat, accessFormatOf, requestTagIn, routeBegunIn } from './access.ts';
import { CALL_SIGNATURES, CALL_STATUS, statusPatternFor } from './http-status.ts';
import { impliedLevel, worse } from './levels.ts';
import { shapeOf } from './shape.ts';
import { matchSignature, type Signature } from './signatures.ts';
import type { LogRecord } from './structured.ts';

/** What kind of line a record is. Records with the same `key` make one pattern. */
export interface Kind {
  readonly key: string;
  readonly level: Level;
  readonly signature: string | undefined;
  readonly port: number | undefined;
  /** Where it is a line of an access log: `GET /orders/#`, with ids masked and no query, and how that was answered. */
  readonly request?: { readonly route: string; readonly status: number } | undefined;
  /** It shows the service at work. */
  readonly healthy: boolean;
  /** It says that a connection to something has been made. */
  readonly connected: boolean;
}

/** What is the same for every line of one shape, and so is worked out once. */
interface Traits {
  readonly shape: string;
  readonly signature: Signature | undefined;
  readonly implied: Level;
  /** The pattern that finds its HTTP status, if it has one. */
  readonly status: RegExp | undefined;
  readonly access: AccessFormat | undefined;
  readonly begins: string | undefined;
  readonly reportsCall: boolean;
  readonly timed: boolean;
  readonly connected: boolean;
  readonly slowness: 'slow-query' | 'slow-request' | undefined;
}

const MAX_SHAPES = 20_000;
const MAX_BEGUN = 1000;
const SEARCHED = 2400;
const SLOW_MS = 3000;

const DURATION = /(?:\b(?:took|in|duration|elapsed|latency)[:=]? ?|\()(\d{1,9}(?:\.\d{1,9})?) ?(ms|s|secs?|seconds)\b/i;
const QUERY = /\b(?:database|db|query|sql|statement)\b/i;
const REQUEST = /\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]equest|[Rr]esponse|[Rr]endered)\b/;
const NOT_WORK_DONE = /retry|again|next |expire|schedul|migrat|start/i;
/** What a program prints as it starts: `-XX:+ExitOnOutOfMemoryError`, or just `connection timeout: 5s`. */
const SETTINGS = /-XX:\S+|^\W{0,3}\w{1,20} timeout ?[:=] ?[\d.]{1,9} ?m?s$/gi;
const CONNECTED =
  /\b(?:re-?connected|connected to|successfully connected|connection (?:re-?)?(?:established|restored)|ready to accept connections)\b/i;
const NOT_OUTGOING = /\b(?:not|client|user|peer|websocket)\b/i;
const PORT = /(?:[\w\]]:|\bport[ =:]{1,2}|', )(\d{2,5})\b(?![:.]\d)/g;
const UPSTREAM = /upstream: "|ECONNREFUSED|ETIMEDOUT|dial tcp|[Cc]onnect/;

/** The port that a failed connection was made to: the first one after the words that say so. */
export function portIn(text: string): number | undefined {
  const upstream = text.indexOf('upstream: "');
  PORT.lastIndex = upstream >= 0 ? upstream : Math.max(0, text.search(UPSTREAM));
  const port = PORT.exec(text)?.[1];
  return port ? Number(port) : undefined;
}

function describe(line: string, hasStatus: boolean): Traits {
  const text = line.replace(SETTINGS, '');
  const slowness = QUERY.test(text) ? 'slow-query' : REQUEST.test(text) ? 'slow-request' : undefined;
  return {
    // A slice would keep alive the whole chunk of the file that it was cut from.
    shape: structuredClone(shapeOf(line)),
    signature: matchSignature(text),
    implied: impliedLevel(text),
    status: statusPatternFor(text),
    access: accessFormatOf(text, hasStatus),
    begins: routeBegunIn(text),
    reportsCall: CALL_STATUS.test(text),
    slowness: NOT_WORK_DONE.test(text) ? undefined : slowness,
    timed: DURATION.test(text),
    connected: CONNECTED.test(text) && !NOT_OUTGOING.test(text),
  };
}

function durationIn(text: string): number {
  const match = DURATION.exec(text);
  return match ? Number(match[1]) * (match[2] === 'ms' ? 1 : 1000) : 0;
}

export function createClassifier(): (record: LogRecord) => Kind {
  const byShape = new Map<string, Traits>();
  const begun = new Map<string, string>();

  return (record) => {
    const text = record.text.slice(0, SEARCHED);
    let traits = byShape.get(shapeOf(text));
    if (!traits) {
      if (byShape.size >= MAX_SHAPES) byShape.clear();
      traits = describe(text, record.status !== undefined);
      byShape.set(traits.shape, traits);
    }

    if (traits.begins) {
      if (begun.size >= MAX_BEGUN) begun.clear();
      begun.set(requestTagIn(text), traits.begins);
    }
    const access =
      record.status === undefined ? (traits.access?.pattern ?? traits.status)?.exec(text)?.groups : undefined;
    const status = record.status ?? Number(access?.status ?? 0);
    const route = traits.access && status ? (traits.access.route ?? begun.get(requestTagIn(text))) : undefined;
    // What a client asked for, such as /errors/out-of-memory, is no news of the server that answered it.
    const answered = status > 0 && status < 500 && status !== 429 && (record.level ?? 'info') === 'info';
    // And "read timeout" in a routine line is more often a setting than an event.
    const routine =
      record.level === 'info' && traits.implied === 'info' && (traits.signature?.vague || traits.signature?.addressed);
    const known = answered || routine ? undefined : traits.signature;
    let signature = known?.id ?? (status === 429 ? 'throttled' : undefined);
    let level = record.level ?? (answered ? 'info' : known ? worse(traits.implied, 'error') : traits.implied);
    if (status >= 500) level = worse(level, 'error');
    const failed = level === 'error' || level === 'fatal';
    // A shape has its digits masked, so what depends on them is read from each line.
    const called = traits.reportsCall && failed ? Number(CALL_STATUS.exec(text)?.[1] ?? 0) : 0;
    if (called) signature ??= CALL_SIGNATURES[called];
    if (!signature && !failed) {
      const ms = record.durationMs ?? (traits.slowness && traits.timed ? durationIn(text) : Number(access?.ms ?? 0));
      if (ms >= SLOW_MS) signature = traits.slowness ?? (status ? 'slow-request' : undefined);
    }
    if (signature) level = worse(level, 'warn');

    const port = known?.addressed ? portIn(text) : undefined;
    return {
      key: `${level} ${signature ? 'known' : 'other'} ${port ?? (called || status)} ${traits.shape}`,
      level,
      signature,
      port,
      request: route ? { route, status } : undefined,
      healthy: level === 'info' && status < 400,
      connected: traits.connected,
    };
  };
}
