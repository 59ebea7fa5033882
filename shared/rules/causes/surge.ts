import type { Cause } from '../../incident/causes.ts';
import { changeOf, eventsIn, normalOf } from '../../metrics/change.ts';
import { measure } from '../../metrics/units.ts';
import { currentErrors, type Facts, metricsOf } from '../facts.ts';
import type { Finding } from '../finding.ts';
import { clockTime } from '../wording.ts';

const SEVERALFOLD = 3;
/** In a period. Fewer requests than this flood nothing, however quiet the service usually is. */
const LEAST_REQUESTS = 30;
/** What too much traffic brings about. */
export const OVERLOAD: readonly Cause[] = [
  'service-slow',
  'cpu-saturation',
  'out-of-memory',
  'throttling',
  'workers-exhausted',
  'pool-exhausted',
];

/** Requests that rose severalfold, by the time that the service became overloaded. `own` is what its metrics show. */
export function surges(facts: Facts, own: readonly Finding[]): Finding[] {
  const { service, since, failing } = facts;
  const troubles = [...own.filter(({ role }) => role !== 'aside'), ...currentErrors(facts)];
  const overloaded =
    troubles.some(({ cause }) => OVERLOAD.includes(cause)) ||
    failing.some(({ data }) => data.unmet.includes('latency') || data.error?.kind === 'timeout');
  // Only a look at the processor shows that the traffic is more than the service can take.
  const shortage = own.find(({ cause, confirmed }) => cause === 'cpu-saturation' && confirmed);
  const onset = Math.min(...troubles.flatMap(({ beganAt }) => beganAt ?? []));

  return metricsOf(facts, service.name).flatMap(({ series, unit, cite }): Finding[] => {
    if (series.signal !== 'requests' || !series.baseline) return [];
    const usual = normalOf(series);
    const surge = changeOf(series, since, Math.max(SEVERALFOLD * usual, LEAST_REQUESTS / eventsIn(series)));
    if (!surge?.ongoing || !(facts.troubled || overloaded)) return [];
    // A surge that begins late in one period fills only the next. One that begins later still is clients retrying.
    const [before = surge.startedAt] = series.points.findLast(([at]) => at < surge.startedAt) ?? [];
    const cameFirst = before * 1000 <= onset;
    const beganAt = surge.startedAt * 1000;
    const rose = `${series.name} went from ${measure(usual, unit)} to as far as ${measure(series.points[surge.worst]?.[1] ?? 0, unit)}`;
    const finding: Finding = {
      cause: 'traffic-surge',
      subject: service.name,
      confirmed: false,
      role: overloaded && cameFirst ? 'cause' : 'aside',
      beganAt,
      summary: `Traffic to ${service.name} surged${cameFirst ? '' : ' after its trouble began'}: ${rose}, from ${clockTime(beganAt)}.`,
      citations: cite(surge.worst, `${series.name} at its highest`),
    };
    if (!shortage || !cameFirst) return [finding];
    const citations = [...finding.citations, ...shortage.citations];
    return [{ ...finding, confirmed: true, summary: `${finding.summary} ${shortage.summary}`, citations }];
  });
}
