import type { PrometheusMetric } from '../../../shared/config/metric.ts';
import { countsFailures, type Series } from '../../../shared/evidence/metrics.ts';
import { changeOf } from '../../../shared/metrics/change.ts';
import { isPercent } from '../../../shared/metrics/strain.ts';
import { isCondition, readsBareCounter, readsCores } from '../../../shared/prometheus/query.ts';
import { figure } from '../../../shared/rules/wording.ts';

export interface Doubt {
  /** Follows the query's name. */
  readonly words: string;
  /** The answer may show a fault that the rules cannot read in it, so it is no sign of health. */
  readonly hidesFault: boolean;
}

/** Why a query that Prometheus accepts may not measure what its `signal` says. */
export function doubtAbout(
  { query, signal }: PrometheusMetric,
  series: readonly Series[],
  since: Date,
): Doubt | undefined {
  if (signal !== 'other' && readsBareCounter(query))
    return { words: 'seems to read a counter, which only grows. Use its rate().', hidesFault: true };
  // Failures that have no series are taken as zero, so a condition does them no harm.
  if (signal !== 'other' && !countsFailures(signal) && isCondition(query))
    return { words: 'is a condition, which drops the usual values. Leave out the comparison.', hidesFault: true };
  if (series.length === 0)
    return { words: 'has no data. Check it, unless it counts something that has yet to happen.', hidesFault: false };
  if (signal !== 'cpu' && signal !== 'memory') return undefined;
  const most = Math.max(...series.flatMap(({ points }) => points.map(([, value]) => value)));
  if (most > 1 && isPercent(most) && !readsCores(query)) return undefined;
  return {
    words: `reaches ${figure(most)}, but ${signal} is read as a percentage. If this is not one, use 100 * used / limit.`,
    hidesFault: series.some((one) => changeOf(one, since)),
  };
}
