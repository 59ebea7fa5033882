import { ofKind } from '../../evidence/evidence.ts';
import type { Cause } from '../../incident/causes.ts';
import { whole } from '../../text.ts';
import { cite } from '../citations.ts';
import { currentErrors, type Facts } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import { hangs } from '../outcomes.ts';
import type { FailedRoute } from '../routes.ts';
import { clockTime, countingEarlier, figure } from '../wording.ts';

const BY_STATUS: Partial<Record<number, Cause>> = {
  401: 'access-denied',
  403: 'access-denied',
  413: 'payload-too-large',
  429: 'throttling',
  // The client gave up waiting.
  499: 'service-slow',
  504: 'service-slow',
};

/** What too much traffic brings about. Other errors make clients retry, so there a surge is more likely an effect. */
const OVERLOAD: readonly Cause[] = ['service-slow', 'workers-exhausted', 'pool-exhausted', 'throttling'];

/** What the access logs show, route by route. */
export const routeRule: Rule = (facts) => [
  ...facts.failingRoutes.map((route) => failing(route, facts)),
  ...surges(facts),
];

/** "POST /pay (500 for 16 of the last 20)". */
export function failuresOf({ route, failures, share }: FailedRoute): string {
  const failed = failures.run?.count ?? failures.count;
  return `${route} (${failures.status} for ${whole(failed)} of the last ${whole(failed / share)})`;
}

export const citeFailures = ({ log, path, route, failures }: FailedRoute) =>
  cite(log, `${path}.failures.count`, `failed requests to ${route}${countingEarlier(failures.before)}`);

function failing(route: FailedRoute, { service }: Facts): Finding {
  const cause = BY_STATUS[route.failures.status] ?? 'application-error';
  return {
    cause,
    subject: service.name,
    confirmed: false,
    role: 'symptom',
    strength: cause === 'application-error' ? 'weak' : 'usual',
    summary: `Requests fail on ${failuresOf(route)}.`,
    citations: citeFailures(route),
  };
}

function surges(facts: Facts): Finding[] {
  const { service, evidence, failing, failingRoutes } = facts;
  const [error] = currentErrors(facts);
  const waits =
    failing.some(hangs) ||
    failingRoutes.some(({ failures }) => OVERLOAD.includes(BY_STATUS[failures.status] ?? 'application-error'));
  const overloaded = error?.signature ? OVERLOAD.includes(error.cause) : waits;
  return ofKind(evidence, 'logs').flatMap((log) =>
    (log.data.routes ?? []).flatMap(({ route, surge }, index): Finding[] => {
      if (!surge || !facts.troubled) return [];
      const { at, rate, usualRate } = surge;
      const finding: Finding = {
        cause: 'traffic-surge',
        subject: service.name,
        confirmed: false,
        role: overloaded ? 'cause' : 'aside',
        beganAt: Date.parse(at),
        summary: `Traffic to ${route} of ${service.name} rose from ${figure(usualRate)} to ${figure(rate)} requests a second at ${clockTime(at)}.`,
        citations: cite(log, `data.routes.${index}.surge.rate`, `requests a second to ${route}`),
      };
      return [finding];
    }),
  );
}
