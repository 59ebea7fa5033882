import { isObject } from '../alarms/fields.ts';
import { plainKey } from './fields.ts';
import { isFailure } from './results.ts';
import { advances, isAboutRequests } from './tool-names.ts';

// Noise is what differs each time that the same thing happens: a time stamp, a request's id, a count of attempts.
// Keys are matched as `plainKey` spells them.

const RETRY_KEY =
  /^(?:|cachebust(?:er)?|cb|rand(?:om)?|idempotency(?:key|token)|clienttoken|(?:attempt|retry)(?:s|no|num|number|count)?|retries|try|tries)$/;
const TRACE_KEY = /^(?:x|xamzn?|aws|client)?(?:request|req|r|trace|span|correlation|call|toolcall|invocation)id$/;
const STAMP_KEY = /^(?:timestamp|ts|now|currenttime|requesttime|(?:requested|sent|called)at)$/;
const RESULT_KEY =
  /^(?:(?:elapsed|took|latency|duration|uptime|waited|age(?=ms|s)|(?:response|execution|query|wall|run)time|retry(?:after|in))(?:time)?(?:ms|s|sec|secs|seconds|millis)?|(?:error|incident)(?:id|ref)|cfray|rayid|(?:call|poll|request)(?:count|no|number))$/;
const COUNTER_KEY = /^(?:counter|seq|sequence|nonce|uuid)$/;
const TIME_KEY = /(?:time|timestamp|date|at|epoch)(?:ms)?$|^(?:t|when|clock|checked|polled)$/;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const DAY = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]|(?:\w{3}, )?\d\d?[ /]${MONTH}[ /]\d{4}[ :]|(?:\w{3} )?${MONTH} {1,2}\d\d?(?:, \d{4},?(?: at)?)? `;
const IN_TEXT = anyOf([
  new RegExp(String.raw`\b(?:(?:${DAY})\d\d?:\d\d(?::\d\d)?|\d\d?:\d\d:\d\d)(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`),
  /\b20\d{6}[T_-]\d{6}Z?\b|\b\d\d?[/.]\d\d?[/.]\d{4},? \d\d?:\d\d(?::\d\d)?(?: [AP]M)?/,
  /\b(?:request|req|trace|span|correlation|ray)[ _-]?id\W{1,4}[\w=/+-]{1,80}|\bnonce\W{1,4}[\w=/+-]{1,80}|\breq[_-](?=[a-z]{0,40}\d)[\w-]{1,60}/,
  /\b(?:attempts?|retry|retrying|retries|try)\W{1,4}\d{1,9}|\b\d{1,9}(?:st|nd|rd|th)? (?:attempts?|retries|tries)\b/,
  /\b(?:in|after|for|wait|waited|took|elapsed|latency|duration|time)\W{1,3}(?:\d{1,4}m ?)?\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?)\b|\(\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?)\)/,
  /\b\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?) (?:elapsed|ago)\b/,
  /(?:^\[?|\b(?:at|ts|time|timestamp)\W{1,3})[12]\d{9}(?:(?:\d{3}){1,3}|\.\d{1,9})?\b/,
]);
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/;
/** Noise only if the calls are the same. In answers to different calls, these may be the facts that were asked for. */
const SERIAL_IN_TEXT = anyOf([
  UUID,
  /\b(?:request|req|call|poll|check|ref|reference|pid)(?: ?#|[ =]|: )\d{1,20}\b/,
  /^\[ {0,9}\d{1,9}[.:]\d{2,9}\]|\belapsed\W{1,3}\d\d?:\d\d|\b1[6-9]\d{8}(?:\d{3}|\.\d{1,9})?\b(?! [a-z])/,
  /\bat 0x[\da-f]{6,16}\b|[([][\da-f]{12,64}[)\]]/,
]);
/** In a failure, an id needs no label to be noise. */
const ID_IN_FAILURE = anyOf([
  UUID,
  /\b(?:0x)?(?=[a-f]{0,64}\d)(?=\d{0,64}[a-f])[\da-f]{8,64}\b/,
  /\b[12]\d{9}(?:\d{3}|\.\d{1,9})?\b|\b\d{1,9}(?:\.\d{1,9})? ?ms\b/,
]);
const SERIAL_IN_FAILURE = anyOf([
  /\b(?:id|ref|reference|session|trace)\W{1,3}[\w=+/-]{3,80}|#\d{1,20}\b|\[\d{1,20}\]/,
  /\b(?=[a-z]{0,64}\d)(?=\d{0,64}[a-z])[a-z\d]{6,64}\b/,
]);
const IN_ARGUMENT = anyOf([
  /[?&](?:_|_t|ts|timestamp|nonce|cb|cachebust(?:er)?|rand(?:om)?|attempt|retry|(?:trace|correlation)_?id)=[\w.:%-]{1,80}/,
  /[?&]t=1\d{9,12}\b|\((?:attempt|retry|try) #?\d{1,9}\)/,
]);
const SQL_COMMENT = /\/\*[^*]{0,200}\*\//g;

function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gi');
}

/** Each of these lets more count as noise. */
interface Leeway {
  readonly failed: boolean;
  /** The results answer the same call, so a new id or serial number in one does not make it about something else. */
  readonly sameCall: boolean;
}

/**
 * A result without its noise. One that is nothing else, such as a clock's reading, stays as it is. Give the `tool`
 * only to compare calls with the same arguments: more is noise then.
 */
export function steadyResult(result: unknown, tool?: string): unknown {
  const steady = steadied(result, {
    failed: isFailure(result),
    sameCall: tool !== undefined && !advances(tool),
  });
  const isAllNoise = isObject(steady) ? Object.keys(steady).length === 0 : steady === '';
  return isAllNoise ? result : steady;
}

function steadied(value: unknown, leeway: Leeway): unknown {
  const { failed, sameCall } = leeway;
  if (typeof value === 'string') {
    const noise = [
      IN_TEXT,
      failed && ID_IN_FAILURE,
      sameCall && SERIAL_IN_TEXT,
      failed && sameCall && SERIAL_IN_FAILURE,
    ];
    return noise.reduce<string>((text, pattern) => (pattern ? text.replace(pattern, '') : text), value);
  }
  // When the calls differ, a list holds rows of data, and rows with new times are new rows.
  if (Array.isArray(value)) return failed || sameCall ? value.map((item) => steadiedMember(item, leeway)) : value;
  if (!isObject(value)) return value;
  const kept = Object.entries(value).flatMap(([key, member]) => {
    if (typeof member !== 'object' && isNoiseInResult(plainKey(key), member, leeway)) return [];
    const steady = steadiedMember(member, leeway);
    return steady === '' && member !== '' ? [] : [[key, steady]];
  });
  return Object.fromEntries(kept);
}

/** A value of one word may be an id, a cursor or a file's name, so it is kept whole unless it is a time. */
function steadiedMember(member: unknown, leeway: Leeway): unknown {
  if (typeof member !== 'string' || /\s/.test(member)) return steadied(member, leeway);
  return member.replace(IN_TEXT, '') === '' ? '' : member;
}

function isNoiseInResult(key: string, value: unknown, { failed, sameCall }: Leeway): boolean {
  if ([RETRY_KEY, TRACE_KEY, STAMP_KEY, RESULT_KEY].some((pattern) => pattern.test(key))) return true;
  if (sameCall && (COUNTER_KEY.test(key) || (failed && /^(?:id|ref|reference|count|n|pid)$/.test(key)))) return true;
  return TIME_KEY.test(key) && isWallTime(value);
}

function isWallTime(value: unknown): boolean {
  return typeof value === 'number'
    ? value > 1e9
    : typeof value === 'string' && /^\d{4}-\d\d-\d\d[T ]|^\d{10,13}$/.test(value);
}

/** A call's arguments without their noise. Far less is noise here, since a batch's calls may differ only by a time. */
export function steadyArguments(tool: string, given: unknown, isNested = false): unknown {
  if (typeof given === 'string') {
    return (/\bselect\b/i.test(given) ? given.replace(SQL_COMMENT, '') : given).replace(IN_ARGUMENT, '');
  }
  if (!isObject(given)) return given;
  const entries = Object.entries(given);
  const storesReadings = entries.some(([key]) => /^(?:values?|reading|metric)$/i.test(key));
  const isNoise = (key: string, value: unknown) => {
    if (RETRY_KEY.test(key) || key === 'nonce') return true;
    // If a call has one argument, that is its subject, as in `lookup({traceId})`.
    if (entries.length === 1 && !isNested) return false;
    if (TRACE_KEY.test(key)) return !isAboutRequests(tool);
    if (key === 'counter') return typeof value === 'number';
    return (STAMP_KEY.test(key) || key === 't') && isWallTime(value) && !storesReadings;
  };
  const kept = entries.filter(([key, value]) => !isNoise(plainKey(key), value));
  return Object.fromEntries(kept.map(([key, member]) => [key, steadyArguments(tool, member, true)]));
}
