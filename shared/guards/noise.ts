import { isObject } from '../alarms/fields.ts';
import { parsedIfJson } from './nesting.ts';
import { isFailure } from './results.ts';

// Noise is what differs each time that the same thing happens: a time stamp, a request's id, a count of attempts.
// Keys are matched in lower case with no punctuation.

const RETRY_KEY =
  /^(?:|nonce|cachebust(?:er)?|cb|rand(?:om)?|idempotency(?:key|token)|clienttoken|(?:attempt|retry)(?:s|no|num|number|count)?|retries|try|tries)$/;
const TRACE_KEY = /^(?:x|xamzn?|aws|client)?(?:request|req|trace|span|correlation|call|toolcall|invocation)id$/;
const STAMP_KEY = /^(?:timestamp|ts|now|currenttime|requesttime|(?:requested|sent|called)at)$/;
const RESULT_KEY =
  /^(?:(?:elapsed|took|latency|duration|uptime|waited|(?:response|execution|query)time|retry(?:after|in))(?:time)?(?:ms|s|sec|secs|seconds|millis)?|(?:error|incident)(?:id|ref)|cfray|rayid|counter|(?:call|poll|request)(?:count|no|number)|seq|sequence)$/;
const TIME_KEY = /(?:time|timestamp|date|at|epoch)(?:ms)?$|^t$/;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const DAY = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]|(?:\w{3}, )?\d\d?[ /]${MONTH}[ /]\d{4}[ :]|(?:\w{3} )?${MONTH} {1,2}\d\d? `;
const IN_TEXT = anyOf([
  new RegExp(String.raw`\b(?:(?:${DAY})\d\d?:\d\d(?::\d\d)?|\d\d?:\d\d:\d\d)(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`),
  /\b\d{8}T\d{6}Z\b/,
  /\b(?:request|req|trace|span|correlation|ray)[ _-]?id\W{1,4}[\w=/+-]{1,80}|\bnonce\W{1,4}[\w=/+-]{1,80}|\breq[_-](?=[a-z]{0,40}\d)[\w-]{1,60}/,
  /\b(?:attempts?|retry|retries|try)\W{1,4}\d{1,9}|\b\d{1,9}(?:st|nd|rd|th)? (?:attempts?|retries|tries)\b/,
  /\b(?:in|after|took|elapsed|latency|duration)\W{1,3}\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds?)\b|\(\d{1,9}(?:\.\d{1,9})? ?m?s\)/,
  /(?:^\[?|\b(?:at|ts|time|timestamp)\W{1,3})[12]\d{9}(?:\d{3}|\.\d{1,9})?\b/,
]);
/** In a failure, an id needs no label to be noise. Elsewhere it may be the very thing that was asked for. */
const IN_FAILURE = anyOf([
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /\b(?:0x)?(?=[a-f]{0,64}\d)(?=\d{0,64}[a-f])[\da-f]{8,64}\b/,
  /\b[12]\d{9}(?:\d{3}|\.\d{1,9})?\b|#\d{1,9}\b|\b\d{1,9}(?:\.\d{1,9})? ?ms\b/,
]);
const IN_ADDRESS = /([?&](?:_|_t|ts|timestamp|nonce|cb|cachebust(?:er)?|rand(?:om)?|attempt|retry)=)[\w.:%-]{1,80}/gi;

function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gi');
}

const plainKey = (key: string) => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A result without its noise. One that is nothing else, such as a clock's reading, stays as it is. */
export function steadyResult(result: unknown): unknown {
  const steady = steadied(result, isFailure(result));
  const isAllNoise = isObject(steady) ? Object.keys(steady).length === 0 : steady === '';
  return isAllNoise ? result : steady;
}

function steadied(given: unknown, failed: boolean): unknown {
  const value = parsedIfJson(given);
  if (typeof value === 'string')
    return failed ? value.replace(IN_TEXT, '').replace(IN_FAILURE, '') : value.replace(IN_TEXT, '');
  // A list holds rows, and rows with new times are new rows.
  if (Array.isArray(value)) return failed ? value.map((item) => steadied(item, failed)) : value;
  if (!isObject(value)) return value;
  const kept = Object.entries(value).flatMap(([key, member]) => {
    const name = plainKey(key);
    if (isNoiseInResult(name, member)) return [];
    // The id of a thing, even of one that failed, tells it from the next.
    const steady = name.endsWith('id') ? member : steadied(member, failed);
    return steady === '' && member !== '' ? [] : [[key, steady]];
  });
  return Object.fromEntries(kept);
}

function isNoiseInResult(key: string, value: unknown): boolean {
  if (typeof value === 'object') return false;
  if ([RETRY_KEY, TRACE_KEY, STAMP_KEY, RESULT_KEY].some((pattern) => pattern.test(key))) return true;
  return TIME_KEY.test(key) && typeof value === 'number' && value > 1e9;
}

/** A call's arguments without their noise. Far less is noise here, since a batch's calls may differ only by a time. */
export function steadyArguments(tool: string, given: unknown): unknown {
  if (typeof given === 'string') return given.replace(IN_ADDRESS, '$1');
  if (!isObject(given)) return given;
  const entries = Object.entries(given);
  const isAboutRequests =
    /[\W_a-z](?:request|trace|span|call)/i.test(tool) && !/^(?:http|api|web|make|send)/i.test(tool);
  const storesReadings = entries.some(([key]) => /^(?:values?|reading|metric)$/i.test(key));
  const kept = entries.filter(([key]) => {
    const name = plainKey(key);
    if (RETRY_KEY.test(name)) return false;
    // An only argument is what the call is about.
    if (entries.length === 1) return true;
    return TRACE_KEY.test(name) ? isAboutRequests : !STAMP_KEY.test(name) || storesReadings;
  });
  return Object.fromEntries(kept.map(([key, member]) => [key, steadyArguments(tool, member)]));
}
