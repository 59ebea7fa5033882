import type { PrometheusMetric } from '../../../shared/config/metric.ts';
import { countsFailures, type Points, type Series } from '../../../shared/evidence/metrics.ts';
import { directionOf } from '../../../shared/metrics/change.ts';
import { makeSeries } from '../../../shared/metrics/series.ts';
import { groupingLabels, scaleOf, statisticOf } from '../../../shared/prometheus/query.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import type { Range, Row } from './client.ts';

const LONGEST_NAME = 200;

/** A query, with the name that it goes by and the service or dependency that it describes. */
export type NamedQuery = PrometheusMetric & { readonly name: string; readonly component: string };

/** The rows that have numbers, as series. Those that are furthest from their usual level, for the worse, come first. */
export function seriesOf(query: NamedQuery, all: readonly Row[], range: Range, since: Date, closeUp?: Range): Series[] {
  const { component, signal } = query;
  const rows = all.filter(({ points }) => points.length > 0);
  const [scale, statistic] = [scaleOf(query), statisticOf(query)];
  const startsAtZero = countsFailures(signal) && !rows.some((row) => endsDuring(row, range, since));
  const names = namesOf(query, rows);
  const series = rows.map(({ points }, index) => {
    const whole = [...(startsAtZero ? zerosBefore(points, range, since) : []), ...points];
    // A point describes the time before it, and on whole steps it lines up with those of every other query.
    const placed = whole.map(([at, value]): Points[number] => {
      const { step } = closeUp && at >= closeUp.start ? closeUp : range;
      return [Math.floor(at / step) * step, scale * value];
    });
    return makeSeries(
      { component, namespace: 'Prometheus', name: names[index] ?? '', statistic, signal },
      placed,
      since,
    );
  });
  const moved = new Map(series.map((one) => [one, worseningOf(one, since)]));
  return series.sort((a, b) => (moved.get(b) ?? 0) - (moved.get(a) ?? 0));
}

/** Where one series ends during the incident, another that begins may only be taking over, as a new pod's does. */
function endsDuring({ points }: Row, { end, step }: Range, since: Date): boolean {
  const [last = 0] = points.at(-1) ?? [];
  return last * 1000 >= since.getTime() && last < end - step && points.some(([at]) => at * 1000 < since.getTime());
}

/** A counter of errors has no series until the first error, so one that begins with the incident was zero before. */
function zerosBefore(points: Points, { start, step }: Range, since: Date): Points {
  const [first = 0] = points[0] ?? [];
  if (first * 1000 < since.getTime()) return [];
  return Array.from({ length: Math.round((first - start) / step) }, (_, n) => [start + n * step, 0]);
}

function worseningOf(series: Series, since: Date): number {
  const during = series.points.filter(([at]) => at * 1000 >= since.getTime()).slice(-5);
  const usual = series.baseline?.median ?? 0;
  return Math.max(-Number.MAX_VALUE, ...during.map(([, value]) => directionOf(series) * (value - usual)));
}

/** `errors{code="500"}`, with only the labels that the query groups by or in which the rows differ. */
function namesOf({ name, query }: NamedQuery, rows: readonly Row[]): string[] {
  const keys = [...new Set(rows.flatMap(({ labels }) => Object.keys(labels)))].sort();
  const grouping = groupingLabels(query);
  const telling = keys.filter(
    (key) => grouping.includes(key) || rows.some(({ labels }) => labels[key] !== rows[0]?.labels[key]),
  );
  return rows.map(({ labels }) => {
    const pairs = telling.flatMap((key) => (key in labels ? `${key}=${JSON.stringify(labels[key])}` : []));
    return clip(oneLine(pairs.length > 0 ? `${name}{${pairs.join(', ')}}` : name), LONGEST_NAME);
  });
}
