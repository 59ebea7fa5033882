import { isObject } from '../alarms/fields.ts';

const LONGEST_ACKNOWLEDGEMENT = 60;
const ACKNOWLEDGEMENT =
  /\b(?:ok|okay|done|success\w*|succeeded|sent|saved|written|created|updated|deleted|queued|accepted|uploaded|posted|published|healthy|passed)\b/i;
const DENIAL = /\b(?:no|not|none|nothing|never|0|cannot|error|failed)\b|n't\b/i;
const FAILURE =
  /(?:error|exception)\b|\b(?:fail(?:ed|ure)|denied|forbidden|unauthori[sz]ed|refused|unavailable|invalid|timed? ?out|not found|no such|rate.limit|too many|bad gateway|(?:quota|limit) exceeded|econn|eacces|enoent|etimedout)/i;
const HITS = /^(?:results|hits|matches|rows|records|items|documents|data)$/i;
// A page or a file may well mention an error. A failure says so at its start.
const FAILURE_WITHIN = 200;

/** The result only says that a write was made, such as `"ok"` or `{status: 201}`. */
export function acknowledges(result: unknown): boolean {
  if (typeof result === 'string') {
    return result.length <= LONGEST_ACKNOWLEDGEMENT && ACKNOWLEDGEMENT.test(result) && !DENIAL.test(result);
  }
  if (typeof result === 'number') return result === 1 || (result >= 200 && result <= 204);
  if (!isObject(result)) return result === true;
  const values = Object.values(result);
  return values.length > 0 && values.every(acknowledges);
}

export function isFailure(result: unknown): boolean {
  if (typeof result === 'string') return FAILURE.test(result.slice(0, FAILURE_WITHIN));
  if (!isObject(result)) return false;
  return Object.entries(result).some(([key, value]) => {
    if (/^(?:errors?|err|exception|is_?error|error_?(?:code|message|type))$/i.test(key)) return !isEmpty(value);
    if (/^(?:ok|success)$/i.test(key)) return value === false;
    if (/^(?:data|body|response)$/i.test(key)) return isObject(value) && isFailure(value);
    if (!/^(?:status|status_?code|http_?status|code|message|detail|result|output|stderr)$/i.test(key)) return false;
    return typeof value === 'number' ? /status|code/i.test(key) && value >= 400 && value < 600 : isFailure(value);
  });
}

/** A search that found nothing, such as `{hits: [], total: 0}` or "No results". */
export function foundNothing(result: unknown): boolean {
  if (typeof result === 'string')
    return /\b(?:no|0) (?:results|matches|hits|rows)\b/i.test(result.slice(0, FAILURE_WITHIN));
  const isNoHits = ([key, value]: [string, unknown]) => HITS.test(key) && Array.isArray(value) && value.length === 0;
  return isObject(result) && Object.entries(result).some(isNoHits);
}

/** It says something of its subject: it is no failure, and neither empty nor a denial. */
export function isAnswer(result: unknown): boolean {
  if (isFailure(result) || foundNothing(result) || isEmpty(result)) return false;
  return typeof result !== 'string' || !DENIAL.test(result.slice(0, FAILURE_WITHIN));
}

/** Such as `""`, `[]` or `{exit_code: 0, stdout: ""}`. */
export function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) ? Object.values(value).every(isEmpty) : !value;
}
