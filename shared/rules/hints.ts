import { type EvidenceOf, ofKind } from '../evidence/evidence.ts';
import type { LogPattern } from '../evidence/logs.ts';
import type { Citation } from '../incident/diagnosis.ts';
import { portIn } from '../logs/classify.ts';
import { isServerFault } from '../logs/requests.ts';
import { matchSignature, signatureNamed } from '../logs/signatures.ts';
import { goesOn, type Scene, type Standing } from '../logs/standing.ts';
import { TELLS, tellingOf } from '../logs/telling.ts';
import { oneLine } from '../text.ts';
import { type Attribution, attribute, type ErrorText } from './attribution.ts';
import { cite } from './citations.ts';
import { standingAmong } from './company.ts';
import type { Facts } from './facts.ts';
import { type EndpointCheck, endpointsIn } from './outcomes.ts';
import type { FailedRoute } from './routes.ts';
import { excludedBy } from './ruled-out.ts';
import { TOGETHER_MS } from './times.ts';
import { countingEarlier } from './wording.ts';

/** What the service says is wrong, in its logs or in a failing answer. It is not a check. */
interface Said extends ErrorText {
  readonly standing: Standing;
  /** One of `TELLS`. */
  readonly telling: number;
  /** How often it was said during the incident. */
  readonly count: number;
  /** When its latest run began, in milliseconds since 1970. */
  readonly beganAt?: number | undefined;
  /** Absent where it comes from the body of a failing answer. */
  readonly pattern?: LogPattern;
  readonly citations: readonly Citation[];
}

export interface Hint extends Said, Attribution {
  /** The check of what it is about shows that its cause does not hold. */
  readonly ruledOut: boolean;
  /** It is a line or two beside a flood of another error, which it cannot explain. */
  readonly stray: boolean;
}

/** Attributes each error, then judges it by its owner's check. Those that go on come first, the most telling first. */
export function hintsOf(
  { service, evidence, suspects, exclusions }: Pick<Facts, 'service' | 'evidence' | 'suspects' | 'exclusions'>,
  routes: readonly FailedRoute[],
  scene: Scene,
): Hint[] {
  const said = [
    ...ofKind(evidence, 'logs').flatMap((log) => loggedIn(log, routes, scene)),
    ...endpointsIn(evidence).flatMap(answeredTo),
  ];
  const judged = said.map((error) => {
    const owned = attribute(error, service.name, suspects);
    return { ...error, ...owned, ruledOut: excludedBy(exclusions, owned.cause, owned.owners, error) !== undefined };
  });

  const current = judged.filter(({ standing, ruledOut }) => goesOn(standing) && !ruledOut);
  // Failed requests are what any error leads to, so they are no rival to one.
  const rivals = current.filter(({ telling, pattern }) => telling > TELLS.outcome && pattern?.level !== 'warn');
  const flood = Math.max(0, ...rivals.map(({ count }) => count));
  const hints = judged.map((hint) => {
    const alike = current.filter(({ signature }) => signature && signature.cause === hint.signature?.cause);
    const count = Math.max(
      hint.count,
      alike.reduce((sum, other) => sum + other.count, 0),
    );
    // A driver says why it failed once, and after that only that it cannot go on.
    const setOff = rivals.some(
      ({ signature, beganAt = Number.NaN, count: times }) =>
        times === flood && !signature && Math.abs(beganAt - (hint.beganAt ?? Number.NaN)) <= TOGETHER_MS,
    );
    const isFew = hint.pattern !== undefined && hint.pattern.level !== 'fatal' && count < 10 && count * 10 <= flood;
    const stray = isFew && !(setOff && hint.telling === TELLS.reason);
    return { ...hint, stray };
  });
  const counts = ({ standing, stray }: Hint) => Number(goesOn(standing) && !stray);
  return hints.sort((a, b) => counts(b) - counts(a) || b.telling - a.telling || b.count - a.count);
}

function loggedIn(log: EvidenceOf<'logs'>, routes: readonly FailedRoute[], scene: Scene): Said[] {
  const failingSince = routes.find(({ standing }) => goesOn(standing))?.failures.run?.startedAt;
  return log.data.patterns.flatMap((pattern, index) => {
    const signature = signatureNamed(pattern.signature);
    if (!signature && pattern.level !== 'error' && pattern.level !== 'fatal') return [];
    if (pattern.status && pattern.status >= 500 && !isServerFault(pattern.status)) return [];
    const { example, port, count, before } = pattern;
    return {
      text: example,
      signature,
      port,
      standing: standingAmong(pattern, log.data.patterns, routes, scene),
      telling: tellingOf(pattern),
      count: count - before,
      // An exception with no date of its own began when the requests began to fail.
      beganAt: beginningOf(pattern) ?? (failingSince ? Date.parse(failingSince) : undefined),
      pattern,
      citations: [
        ...cite(log, `data.patterns.${index}.example`, `the logs show ${signature?.shows ?? 'an error'}`),
        ...cite(log, `data.patterns.${index}.frame`, 'where it was thrown'),
        ...cite(log, `data.patterns.${index}.count`, `how often it was logged${countingEarlier(before)}`),
      ],
    };
  });
}

function beginningOf({ run, count, firstAt }: LogPattern): number | undefined {
  // A stray line long ago does not make an error old.
  const began = run && run.count >= 0.8 * count ? run.startedAt : firstAt;
  return began ? Date.parse(began) : undefined;
}

function answeredTo(check: EndpointCheck): Said[] {
  const { body = '', statusCode = 0 } = check.data;
  // A proxy's stock page only puts its status into words.
  const isStock = statusCode >= 502 && body.trimStart().startsWith('<');
  const signature = statusCode >= 500 && !isStock ? matchSignature(body) : undefined;
  if (!signature || signature.vague) return [];
  const citations = cite(check, 'data.body', `the answer tells of ${signature.shows}`);
  const port = signature.addressed ? portIn(body) : undefined;
  const telling = tellingOf({ signature: signature.id });
  return [{ text: oneLine(body), signature, port, standing: 'live', telling, count: 1, citations }];
}
