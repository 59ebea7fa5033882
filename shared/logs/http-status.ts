const MAY_HAVE_STATUS = /HTTP\/|GET |POST |PUT |PATCH |DELETE |HEAD |[Ss]tatus/;
/** An access line's status, and the milliseconds that may follow it. */
const STATUS =
  /(?:HTTP\/[\d.]{1,3}"? |\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) \S{1,300} (?:-> |- |→ )?|\b[Ss]tatus(?:[ _]?[Cc]ode)?"?[=: ] ?)(?<status>[1-5]\d\d)\b(?! ?ms|\.\d)(?: (?<ms>\d{1,9}(?:\.\d{1,9})?) ?ms)?/;
/** The same from Rails, Gin and a load balancer, which do not put it after the request. */
const STATUS_FIRST =
  /(?:\bCompleted (?=\d{3} (?:[A-Z][A-Za-z ]{1,40})?in \d)|\[GIN\].{0,30}?\| | (?=\d{3} (?:\d{3}|-) \d{1,12} \d{1,12} "[A-Z]{3,7} http))(?<status>[1-5]\d\d) /;
/** How a client reports the answer to a call of its own. */
export const CALL_STATUS =
  /\b(?:failed with status code|responded with|returned(?= \d{3}(?:$|[:,(]| [A-Z(]))|HTTPError:) (\d{3})\b/;
export const CALL_SIGNATURES: Readonly<Record<number, string>> = {
  401: 'call-refused',
  403: 'call-refused',
  429: 'throttled',
  502: 'call-unavailable',
  503: 'call-unavailable',
  504: 'upstream-timeout',
};

/** The pattern that finds the status in lines like this one, if they can have one. */
export function statusPatternFor(text: string): RegExp | undefined {
  if (STATUS_FIRST.test(text)) return STATUS_FIRST;
  return MAY_HAVE_STATUS.test(text) ? STATUS : undefined;
}
