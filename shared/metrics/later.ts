// What the metrics did after the diagnosis.
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import type { Series } from '../evidence/metrics.ts';
import { periodOf } from './period.ts';

/** The round of the looks that are only drawn, so that they are no part of the round that verification judges. */
export const chartRound = (round: string) => `${round}-chart`;
export const isChartRound = (round: string) => round.endsWith('-chart');

/** Each probe's newest reading that spans the whole incident. */
export function latestMetricsIn(evidence: readonly Evidence[]): Evidence[] {
  const whole = ofKind(evidence, 'metrics').filter(({ round }) => round.startsWith('recheck-') || isChartRound(round));
  return [...new Map(whole.map((item) => [item.probe, item])).values()];
}

export const keyOf = ({ component, namespace, name, statistic }: Series) =>
  [component, namespace, name, statistic].join('\n');

/** Each point adds up its period. A query of Prometheus has a window of its own, whatever the step. */
export const isSum = ({ namespace, statistic }: Series) =>
  namespace !== 'Prometheus' && ['Sum', 'SampleCount'].includes(statistic);

/** A series with the points that later looks by its probe found, oldest look first. It keeps its own usual level. */
export function continued(series: Series, later: readonly Evidence[]): Series {
  const readings = ofKind(later, 'metrics').flatMap(({ data }) =>
    data.series.filter((one) => keyOf(one) === keyOf(series)),
  );
  return readings.reduce(extend, series);
}

function extend(series: Series, more: Series): Series {
  const [from] = more.points[0] ?? [];
  if (from === undefined) return series;
  // A long incident is read in longer periods, and a sum over five minutes cannot share a line with sums over one.
  if (isSum(series) && (periodOf(more.points) ?? 0) > (periodOf(series.points) ?? Infinity)) return more;
  const [to = from] = more.points.at(-1) ?? [];
  const points = [...series.points.filter(([at]) => at < from || at > to), ...more.points];
  return { ...series, points: points.sort(([a], [b]) => a - b) };
}
