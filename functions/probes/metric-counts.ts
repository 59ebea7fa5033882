import type { Points } from '../../shared/evidence/metrics.ts';
import type { WatchedMetric } from '../../shared/resources/metrics.ts';

export interface Reading {
  readonly metric: WatchedMetric;
  readonly points: Points;
  readonly incomplete?: string;
  /** In seconds, as are `start` and the times of the points. */
  readonly period: number;
  readonly start: number;
}

const COUNTED = ['errors', 'throttles', 'requests'];
const SETTLE_SECONDS = 120;

/**
 * A reading's points, made fit to compare. A count publishes nothing for a period in which nothing happened, which
 * would leave it with no baseline, so those periods become zeros. That is done only where something shows that the
 * metric is alive: for a misspelt or forbidden one, empty is not zero.
 */
export function comparablePoints(reading: Reading, all: readonly Reading[], since: Date, now: Date): Points {
  const { metric, points, period } = reading;
  if (metric.statistic !== 'Sum' || !COUNTED.includes(metric.signal) || reading.incomplete) return points;
  const lastSettled = now.getTime() / 1000 - SETTLE_SECONDS - period;
  // A period that is still being counted looks like a fall in traffic. Errors in it are real already.
  const kept = metric.signal === 'requests' ? points.filter(([at]) => at <= lastSettled) : points;

  const from = aliveFrom(reading, all, since);
  if (from === undefined) return kept;
  const filled = new Map(kept);
  const anchor = points[0]?.[0] ?? reading.start;
  for (let at = anchor + Math.ceil((from - anchor) / period) * period; at <= lastSettled; at += period) {
    if (!filled.has(at)) filled.set(at, 0);
  }
  return [...filled];
}

function aliveFrom({ metric, points, start }: Reading, all: readonly Reading[], since: Date): number | undefined {
  const first = points[0]?.[0];
  if (metric.namespace.startsWith('AWS/')) {
    const traffic = all.find(
      ({ metric: other }) =>
        other.signal === 'requests' && other.component === metric.component && other.namespace === metric.namespace,
    );
    if (traffic?.points[0]) return traffic.points[0][0];
  }
  // Other counts may be published less often than each period, so only one that began with the incident is filled.
  return first !== undefined && first * 1000 >= since.getTime() && metric.signal !== 'requests' ? start : undefined;
}
