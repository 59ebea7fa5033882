import type { Kind } from './names.ts';

/** A password can be any word, so after `password: ` only the words that begin common errors are left standing. */
export const ERROR_WORD =
  /(?:authentication|required|missing|invalid|incorrect|wrong|expired|empty|failed|must|cannot|can't|could|does|doesn't|unable|is|not|no|yes|too|dial|context|connection|timeout|timed|pq|error|\w{0,40}(?:Error|Exception))(?![^\s,.;:)])/iy;
/** Tokens are not words, so words after `token: ` are a sentence. */
export const WORDS = /[A-Za-z][a-z]{1,14}(?:[A-Z_-][a-z]{2,14}){0,5}[.,:;!?)]{0,2}(?!\S)|\S{1,5}(?!\S)/y;

/** How much of a value is looked at to tell whether it is random. */
export const SAMPLE = 200;

/** Whether a value of this kind is blanked. An ARN only points to a secret. */
export function isSecret(value: string, kind: Kind): boolean {
  if (value === '' || value.startsWith('arn:aws')) return false;
  return kind !== 'possible' || looksRandom(value.slice(0, SAMPLE));
}

/** `hunter2` and `xKqPzRtW` do; `user:42`, `sha256`, `1500ms` and `AccessDenied` do not. */
function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z0-9]{6,}/g) ?? []).some((run) => {
    if (/^\d+[a-z]{0,2}$/.test(run)) return run.length > 15;
    if (/\d/.test(run)) return run.length > 6 || /\d[a-z]/i.test(run);
    return /[a-z][A-Z]+[a-z]?[A-Z]+[a-z]?[A-Z][a-z]?(?![a-z])/.test(run) || /[a-z]{20}|[A-Z]{20}/.test(run);
  });
}
