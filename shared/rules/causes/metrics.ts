import type { Rule } from '../finding.ts';
import { dependencyFindings, ownFindings } from './series.ts';
import { surges } from './surge.ts';

/** What the metrics of the service and of its dependencies show. */
export const metricRule: Rule = (facts) => {
  const own = ownFindings(facts);
  return [...own, ...surges(facts, own), ...dependencyFindings(facts)];
};
