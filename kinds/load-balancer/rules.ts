import { presentOf } from '../../shared/metrics/change.ts';
import { metricsOf } from '../../shared/rules/facts.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';

export const rules: KindRules = {
  findings: (facts) =>
    metricsOf(facts, facts.service.name).flatMap(({ series, cite }) => {
      const present = series.name === 'HealthyHostCount' ? presentOf(series, facts.now) : undefined;
      if (present?.value !== 0) return [];
      const { name } = facts.service;
      // A balancer with no healthy target still sends requests on, and a health check fails for many reasons.
      return {
        cause: 'service-down',
        subject: name,
        confirmed: !facts.endpoints.some(({ ok }) => ok),
        role: 'symptom',
        summary: `${name} is down: its load balancer has no healthy target.`,
        citations: cite(present.index, `${series.name} now`),
      };
    }),
};
