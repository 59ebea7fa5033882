import { platformReports } from '../../shared/evidence/across-kinds.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import type { Cause } from '../../shared/incident/causes.ts';
import { TELLS } from '../../shared/logs/telling.ts';
import { roleOfBeingDown } from '../../shared/rules/causes/last-words.ts';
import { currentErrors, type Facts } from '../../shared/rules/facts.ts';
import type { Finding, Gap, Rule } from '../../shared/rules/finding.ts';
import type { EndpointCheck } from '../../shared/rules/outcomes.ts';
import { citeOutcome, outcomeOf, pathOf } from '../../shared/rules/outcomes.ts';
import { networkGap, unreachable } from '../../shared/rules/reachability.ts';
import { isConnectFailure } from '../../shared/rules/routes.ts';
import { list } from '../../shared/rules/wording.ts';

/** What the service's own endpoints show. Most of it is a symptom, which stands only if nothing explains it. */
export const endpointRule: Rule = (facts) => facts.failing.flatMap((check) => faultOf(check, facts));

function faultOf(check: EndpointCheck, facts: Facts): (Finding | Gap)[] {
  const { reachable, statusCode = 0, unmet, error } = check.data;
  const { name } = facts.service;
  const passing = facts.endpoints.filter(({ data }) => data.ok).map(pathOf);
  const rest = passing.length > 0 ? `, while ${list(passing)} still ${passing.length > 1 ? 'pass' : 'passes'}` : '';
  const seen = (cause: Cause, lead: string, more?: Partial<Finding>): Finding => ({
    cause,
    subject: name,
    confirmed: true,
    role: 'symptom',
    summary: `${name} ${lead}: ${outcomeOf(check)}${rest}.`,
    citations: citeOutcome(check),
    ...more,
  });

  if (reachable) {
    if (statusCode === 429) return [seen('throttling', 'is turning requests away')];
    if (unmet.includes('status') && (statusCode === 401 || statusCode === 403)) {
      const reason = `${outcomeOf(check)}, which may only mean that Pizarra is not allowed to ask.`;
      return [
        seen('access-denied', 'refuses the check', { confirmed: false, strength: 'weak' }),
        {
          evidence: check.id,
          reason,
          nextCheck: `Ask it as a real client would. If it needs a login, list an open url under services.${name}.endpoints, or set its expect.status to ${statusCode}.`,
        },
      ];
    }
    if (unmet.includes('status') && statusCode === 504) return [seen('service-slow', 'does not answer in time')];
    if ([502, 503].includes(statusCode) && upstreamLost(facts))
      return [seen('service-down', 'is down behind its proxy')];
    if (unmet.includes('status') && statusCode >= 400) return [seen('application-error', 'is up but failing')];
    if (unmet.includes('latency') && unmet.length === 1) return [seen('service-slow', 'is up but slow')];
    if (error?.kind === 'reset') return [seen('application-error', 'breaks off its answer')];
    return [seen('bad-output', 'is up but answers wrongly')];
  }

  // Where AWS says that the service is running, silence may be a wall between it and the probe.
  const runsElsewhere = platformReports(facts.evidence, name).some(({ serving }) => serving);
  if (error?.kind === 'tls' || error?.kind === 'dns') return unreachable(check, facts, { why: error.kind });
  if (facts.endpoints.some(({ data }) => data.reachable)) {
    if (error?.kind === 'timeout') return [seen('service-slow', 'is up but hangs')];
    if (error?.kind === 'reset') return [seen('application-error', 'is up but drops requests')];
    return [seen('service-down', 'is partly down', { confirmed: false })];
  }
  if (error?.kind === 'refused') return [seen('service-down', 'is down', { role: roleOfBeingDown(facts) })];
  const silent = seen('service-down', 'is down or hung', runsElsewhere ? { confirmed: false, strength: 'weak' } : {});
  return runsElsewhere ? [silent, networkGap(check)] : [silent];
}

/** A 502 can be the service's own answer, so it takes the proxy's word that it could not reach the service. */
function upstreamLost(facts: Facts): boolean {
  const { service, endpoints, evidence } = facts;
  const errors = currentErrors(facts);
  if (errors.some(({ pattern, subject }) => pattern && isConnectFailure(pattern) && subject === service.name))
    return true;
  // With no log of the proxy: its stock page for everything, and no sign of life behind it.
  const alive =
    errors.some(
      ({ standing, signature, telling }) => standing === 'live' && (signature?.proxy || telling > TELLS.outcome),
    ) ||
    ofKind(evidence, 'process').some(({ data }) => data.state === 'running') ||
    platformReports(evidence, service.name).length > 0;
  return (
    !alive && endpoints.every(({ data }) => data.statusCode === 502 && /^\s*<.*Bad Gateway/is.test(data.body ?? ''))
  );
}
