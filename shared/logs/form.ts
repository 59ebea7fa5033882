import { type AccessFormat, accessFormatOf, routeBegunIn } from './access.ts';
import { statusPatternFor } from './http-status.ts';

/** Where lines of one shape keep their status and duration. It is worked out once for each shape. */
export interface Form {
  readonly access: AccessFormat | undefined;
  /** The route, where it is the first of a request's lines. */
  readonly begins: string | undefined;
  /** The pattern that finds its HTTP status, if it has one. */
  readonly status: RegExp | undefined;
  /** The signature that it has when it took long. */
  readonly slowness: 'slow-query' | 'slow-request' | undefined;
  readonly timed: boolean;
  readonly connected: boolean;
  /** One of its numbers may be an error's code. */
  readonly coded: boolean;
}

const DURATION = /(?:\b(?:took|in|duration|elapsed|latency)[:=]? ?|\()(\d{1,9}(?:\.\d{1,9})?) ?(ms|s|secs?|seconds)\b/i;
const QUERY = /\b(?:database|db|query|sql|statement)\b/i;
const REQUEST = /\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]equest|[Rr]esponse|[Rr]endered)\b/;
const NOT_WORK_DONE = /retry|again|next |expire|schedul|migrat|start/i;
const CONNECTED =
  /\b(?:re-?connected|connected to|successfully connected|connection (?:re-?)?(?:established|restored)|ready to accept connections)\b/i;
const NOT_OUTGOING = /\b(?:not|client|user|peer|websocket)\b/i;
const CODED = /code|stat|signal|exit|err|exception|fail|http|respon|return|\b[A-Z]{2,6}-?\d/i;

export function formOf(text: string, hasStatus: boolean): Form {
  const access = accessFormatOf(text, hasStatus);
  const slowness = QUERY.test(text) ? 'slow-query' : REQUEST.test(text) ? 'slow-request' : undefined;
  return {
    access,
    begins: routeBegunIn(text),
    status: access?.pattern ?? statusPatternFor(text),
    slowness: NOT_WORK_DONE.test(text) ? undefined : slowness,
    timed: DURATION.test(text),
    connected: CONNECTED.test(text) && !NOT_OUTGOING.test(text),
    coded: CODED.test(text),
  };
}

export function durationIn(text: string): number {
  const match = DURATION.exec(text);
  return match ? Number(match[1]) * (match[2] === 'ms' ? 1 : 1000) : 0;
}
