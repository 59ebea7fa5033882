import type { Series } from '../evidence/metrics.ts';
import { median } from './statistics.ts';

/** How many times its usual noise a value must be from normal to count. */
export const SIGNIFICANT = 4;

/** Latency is many times its noise from normal long before anybody would call it slow, so it must also grow by half. */
export const SLOWER = 1.5;
/** A percentile or a maximum rests on a few requests, and must double. */
const TAIL_SLOWER = 2;
/** In multiples of the spread. */
const MAX_TAIL = 10;

export interface Change {
  readonly normal: number;
  /** The index of the worst point. */
  readonly worst: number;
  /** When the latest run of bad points began, in seconds since 1970. */
  readonly startedAt: number;
  /** One of the last two points is still bad. */
  readonly ongoing: boolean;
}

/** +1 where more is worse, -1 where less is. */
export const directionOf = ({ signal }: Pick<Series, 'signal'>) => (signal === 'availability' ? -1 : 1);

/** The usual level: the baseline's, or failing that the first point's. */
export function normalOf({ baseline, points }: Series): number {
  return baseline?.median ?? points[0]?.[1] ?? 0;
}

/** How many events a value of 1 stands for. A `Rate` is per second, and is taken over a minute. */
export const eventsIn = ({ statistic }: Series) => (statistic === 'Rate' ? 60 : 1);

/** It is a share of the requests, out of 1. */
const isShare = ({ statistic, points }: Series) =>
  statistic === 'Ratio' || (statistic === 'Average' && points.every(([, value]) => value <= 1));

/** A flat baseline has no noise, so each kind of signal has a least step that means anything. */
function leastStepOf(series: Series): number {
  const normal = Math.abs(normalOf(series));
  if (series.signal === 'availability') return normal / 1000;
  if (series.signal !== 'errors' && series.signal !== 'throttles') return normal / 20;
  if (isShare(series)) return Math.max(normal / 4, 0.0025);
  // A count of chance events varies by its square root.
  return Math.max(Math.sqrt(normal * eventsIn(series)), 0.25) / eventsIn(series);
}

/** The usual noise. */
export function noiseOf(series: Series): number {
  const steady = Math.max(series.baseline?.spread ?? 0, leastStepOf(series), Number.EPSILON);
  // An earlier outage also lengthens the tail, and must not hide the next one.
  return Math.max(steady, Math.min(series.baseline?.tail ?? 0, MAX_TAIL * steady));
}

/** A change for the worse during the incident, to `least` or more. One odd point is no change, unless it is the only one there is. */
export function changeOf(series: Series, since: Date, least = -Infinity): Change | undefined {
  const normal = normalOf(series);
  const noise = noiseOf(series);
  const points = series.points.map(([at, value], index) => {
    const score = (directionOf(series) * (value - normal)) / noise;
    return { at, index, score, bad: score >= SIGNIFICANT && value >= least };
  });
  const during = points.filter(({ at }) => at * 1000 >= since.getTime());
  const bad = during.filter((point) => point.bad);
  const last = bad.at(-1);
  if (!last || bad.length < Math.min(2, during.length)) return undefined;

  // A run survives one good point, as errors at a low rate miss a period now and then.
  const calm = points.findLastIndex((point, index) => index < last.index && !point.bad && !points[index - 1]?.bad);
  return {
    normal,
    worst: bad.reduce((a, b) => (b.score > a.score ? b : a)).index,
    startedAt: points.find((point) => point.index > calm && point.bad)?.at ?? last.at,
    ongoing: last.index >= points.length - 2,
  };
}

/** The share of requests that must suffer for a series to show it in full: a tenth for p90, all for a mean. */
export function reachOf({ statistic }: Series): number {
  const percentile = statistic === 'Maximum' ? 100 : Number(/^p([\d.]+)$/.exec(statistic)?.[1] ?? 0);
  return Math.max(1 - percentile / 100, 0.001);
}

const HARMS: readonly Series['signal'][] = ['latency', 'errors', 'availability', 'throttles'];

/** A change that a service's users feel: its requests fail, or take much longer. `all` are the same service's series. */
export function harmOf(series: Series, all: readonly Series[], since: Date): Change | undefined {
  if (!HARMS.includes(series.signal) || !measuresHarm(series, all)) return undefined;
  const growth = reachOf(series) === 1 ? SLOWER : TAIL_SLOWER;
  return changeOf(series, since, series.signal === 'latency' ? growth * normalOf(series) : undefined);
}

const STALE_SECONDS = 900;

/** Where it stands now: the median of the last three points, and that point's index. Nothing if they are stale. */
export function presentOf({ points }: Series, now: Date): { value: number; index: number } | undefined {
  const recent = points.slice(-3).filter(([at]) => at >= now.getTime() / 1000 - STALE_SECONDS);
  const values = recent.map(([, value]) => value);
  const value = values.length === 2 ? values[1] : median(values);
  const index = points.findLastIndex((point) => point[1] === value);
  return value === undefined || index < 0 ? undefined : { value, index };
}

/** When it first went half of the way from normal to where it is now, which orders two changes of any speed. */
export function halfwayAt(series: Series, present: number): number {
  const half = (normalOf(series) + present) / 2;
  const lastBelow = series.points.findLastIndex(([, value], index) => value < half && index < series.points.length - 1);
  return series.points[lastBelow + 1]?.[0] ?? 0;
}

/**
 * Whether a series tells how requests fare. A count of hosts does not. Nor does the slowest request where the mean of the
 * same metric is there too, as one cold start moves it.
 */
export function measuresHarm(series: Series, all: readonly Series[]): boolean {
  const isItsMean = ({ namespace, name, statistic }: Series) =>
    namespace === series.namespace && name === series.name && statistic === 'Average';
  return !series.name.endsWith('HostCount') && !(series.statistic === 'Maximum' && all.some(isItsMean));
}
