import type { Points, Series } from '../evidence/metrics.ts';
import { directionOf } from './change.ts';
import { median, rounded, spreadOf, tailOf } from './statistics.ts';

type SeriesName = Omit<Series, 'points' | 'baseline'>;

/**
 * A series from raw points in any order. Every point before `since` goes into the baseline, and only the newest
 * `keep` are stored, at about 22 bytes each.
 */
export function makeSeries(name: SeriesName, raw: Points, since: Date, keep = 45): Series {
  const points = [...new Map(raw.filter((point) => point.every(Number.isFinite)))].sort(([a], [b]) => a - b);
  const before = points.filter(([at]) => at * 1000 < since.getTime()).map(([, value]) => value);
  return {
    ...name,
    points: points.slice(-keep).map(([at, value]) => [at, rounded(value)]),
    ...(before.length > 0 && { baseline: baselineOf(before, directionOf(name)) }),
  };
}

function baselineOf(values: readonly number[], direction: number): Series['baseline'] {
  const [middle, spread] = [median(values), spreadOf(values)];
  // Bad points that run on into the incident are its beginning, and no part of the usual noise.
  const calm = values.slice(0, values.findLastIndex((value) => direction * (value - middle) <= 0) + 1);
  const tail = tailOf(calm.map((value) => direction * value));
  return {
    median: rounded(middle),
    spread: rounded(spread),
    count: values.length,
    ...(tail > spread && { tail: rounded(tail) }),
  };
}
