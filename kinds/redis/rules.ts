import { ofKind } from '../../shared/evidence/evidence.ts';
import { dependenciesWithRole } from '../../shared/resources/describe.ts';
import type { Facts } from '../../shared/rules/facts.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import type { Hint } from '../../shared/rules/hints.ts';
import type { Candidate, KindRules, Onset } from '../../shared/rules/kind-rules.ts';
import { quote } from '../../shared/rules/wording.ts';
import { exclusions } from './exclusions.ts';
import { findingsOf } from './findings.ts';
import { cacheErrors, isTroubled } from './reported.ts';
import { wordings } from './wordings.ts';

/** A fault comes a moment before the first line that tells of it, and before the 503 that may be logged first. */
const LEAD_MS = 2000;

export const rules: KindRules = {
  findings: (facts) => [
    ...ofKind(facts.evidence, 'redis').flatMap((check) => findingsOf(check, facts)),
    ...ofNoListedCache(facts),
  ],
  exclusions,
  onsets,
  objection,
};

/** A cache shares some causes with databases, and a database that passes its check must not clear it of those. */
function ofNoListedCache(facts: Facts): Finding[] {
  const { service } = facts;
  const caches = dependenciesWithRole(service, 'cache');
  if (!isTroubled(facts) || dependenciesWithRole(service, 'database').length === 0) return [];
  const isCleared = ({ cause }: Hint) => caches.length > 0 && caches.every((name) => isRuledOut(facts, cause, name));
  return cacheErrors(facts)
    .filter((hint) => hint.cause.startsWith('database-') && !caches.includes(hint.subject))
    .filter((hint) => hint.standing === 'live' && !isCleared(hint))
    .map(({ cause, signature, text, weight, citations }) => ({
      cause,
      subject: service.name,
      confirmed: false,
      escapesChecks: true,
      weight,
      summary: `${service.name} tells of ${signature?.shows}: ${quote(text)}.`,
      citations,
    }));
}

const isRuledOut = ({ evidence }: Facts, cause: string, subject: string) =>
  exclusions(evidence).some((one) => one.cause === cause && one.subject === subject);

/** A cache can pass its check and still refuse the service, so its errors convict no release unless ruled out. */
function onsets(facts: Facts): Onset[] {
  const countOf = ({ pattern }: Hint) => (pattern ? pattern.count - pattern.before : 0);
  const most = Math.max(0, ...facts.hints.filter(({ standing }) => standing === 'live').map(countOf));
  return cacheErrors(facts).flatMap((hint) => {
    const { pattern, cause, subject, standing, citations } = hint;
    const began = pattern?.run?.startedAt ?? pattern?.firstAt;
    // A rare error beside a flood of another kind is not what the incident is about.
    if (!began || standing !== 'live' || countOf(hint) < most / 4 || isRuledOut(facts, cause, subject)) return [];
    return { at: Date.parse(began) - LEAD_MS, slack: LEAD_MS, solid: true, outside: true, citations };
  });
}

function objection({ entry, cause, subject, service, evidence }: Candidate): string | undefined {
  const isLoading = ofKind(evidence, 'redis').some(
    (check) => check.subject === subject && check.data.result === 'loading',
  );
  if (isLoading) return `${subject} is loading its data, and will serve when it has done`;

  const forDatabase = cause.startsWith('database-') && dependenciesWithRole(service, 'database').length > 0;
  if (!forDatabase || entry.subject) return undefined;
  if (dependenciesWithRole(service, 'cache').includes(subject)) {
    return `the fault may be in the cache ${subject}, and the runbook entry names no subject`;
  }
  const logged = ofKind(evidence, 'logs').flatMap(({ data }) => data.patterns.map(({ signature }) => signature));
  const ofACache = wordings.signatures?.some((own) => own.cause === cause && logged.includes(own.id));
  return subject === service.name && ofACache
    ? 'the fault may be in a cache, and the runbook entry names no subject'
    : undefined;
}
