import { platformReports } from '../../shared/evidence/across-kinds.ts';
import { type DataOf, type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import { hasEnded } from '../../shared/logs/standing.ts';
import { normalOf } from '../../shared/metrics/change.ts';

/** Messages are taken and not finished. Those still in flight are not held against the consumers. */
export function dropsMessages({ received = 0, deleted, inFlight }: DataOf<'queue'>): boolean {
  return deleted !== undefined && deleted < 0.75 * (received - inFlight);
}

/** Any sign that a service with a queue fails at its work, and is not just short of hands. */
export function consumersFail(service: string, evidence: readonly Evidence[]): boolean {
  const logged = ofKind(evidence, 'logs')
    .flatMap(({ data }) => data.patterns)
    .some(
      (pattern) =>
        ['error', 'fatal'].includes(pattern.level) && pattern.count - pattern.before >= 3 && !hasEnded(pattern),
    );
  const counted = ofKind(evidence, 'metrics')
    .flatMap(({ data }) => data.series)
    .filter(({ component, signal }) => component === service && signal === 'errors')
    .some((series) => series.points.slice(-3).filter(([, errors]) => errors > 2 * normalOf(series)).length > 1);
  const crashing = platformReports(evidence, service).some((report) => report.crashing);
  return ofKind(evidence, 'queue').some(({ data }) => logged || counted || crashing || dropsMessages(data));
}
