import { ofKind } from '../../shared/evidence/evidence.ts';
import { NO_WAY_THROUGH } from '../../shared/rules/causes/logs.ts';
import { cite } from '../../shared/rules/citations.ts';
import { type Facts, isDuring } from '../../shared/rules/facts.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import { asNetworkBlocked, lookAtTheWay } from '../../shared/rules/network-blocked.ts';
import { reported } from '../redis/reported.ts';

/** With no direct check: new connections go unanswered, at a cache of which ElastiCache reports nothing amiss. */
export function blameTheNetwork(findings: readonly Finding[], facts: Facts): Finding[] {
  const well = ofKind(facts.evidence, 'elasticache').filter(
    ({ subject, ok, data }) =>
      ok &&
      !data.events.some(({ at }) => isDuring(facts, at)) &&
      !ofKind(facts.evidence, 'redis').some((check) => check.subject === subject),
  );
  return findings.map((found) => {
    const state = found.cause === 'dependency-down' ? well.find(({ subject }) => subject === found.subject) : undefined;
    const hint = state && reported(facts, 'dependency-down', state.subject);
    if (!hint || !NO_WAY_THROUGH.test(hint.text)) return found;
    return asNetworkBlocked(found, facts, {
      says: `ElastiCache says that it is ${state.data.status}`,
      hint,
      advice: lookAtTheWay(),
      citations: cite(state, 'data.status', 'its status in ElastiCache'),
    });
  });
}
