const MAY_HAVE_STATUS = /HTTP\/|GET |POST |PUT |PATCH |DELETE |HEAD |[Ss]tatus/;
/** A status on a line that is in no known format of access log, and the milliseconds that may follow it. */
const STATUS =
  /(?:HTTP\/[\d.]{1,3}"? |\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) \S{1,300} (?:-> |- |→ )?|(?<!exit(?:ed with)? )\b[Ss]tatus(?:[ _]?[Cc]ode)?"?[=: ] ?)(?<status>[1-5]\d\d)\b(?! ?ms|\.\d)(?: (?<ms>\d{1,9}(?:\.\d{1,9})?) ?ms)?/;

/** The service's own answers that name their cause. */
export const ANSWER_SIGNATURES: Readonly<Record<number, string>> = { 413: 'too-large', 429: 'throttled' };

/** The pattern that finds the status in lines like this one, if they can have one. */
export const statusPatternFor = (text: string) => (MAY_HAVE_STATUS.test(text) ? STATUS : undefined);
