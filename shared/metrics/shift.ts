import type { Series } from '../evidence/metrics.ts';
import { directionOf, eventsIn, measuresHarm, noiseOf, normalOf, reachOf, SIGNIFICANT, SLOWER } from './change.ts';
import { mean, median } from './statistics.ts';

/** What goes wrong for callers: their calls take longer, or fail. */
export type Harm = 'latency' | 'failures';
export const HARMS = ['latency', 'failures'] as const;

/** The periods in which a service was at its worst, and the calm ones just before. */
export interface Episode {
  readonly bad: readonly number[];
  readonly calm: readonly number[];
}

/** How much worse one component got during an episode. */
export interface Shift {
  readonly harm: Harm;
  readonly series: Series;
  readonly before: number;
  readonly during: number;
  /** The index of its worst point. */
  readonly worst: number;
  /** In multiples of its usual noise. */
  readonly score: number;
  /** The score that two of its points reached, which no single spike can raise. */
  readonly held: number;
  /** How many times its former level those two points reached. */
  readonly growth: number;
  /** Extra seconds of waiting, or extra failures, for each request. */
  readonly excess: number;
  /** Its usual noise, in the same unit. */
  readonly noise: number;
}

/** A change so far beyond noise that it counts without a trail of changed callers. */
export const SHARP = 2 * SIGNIFICANT;
/** Cold starts and cache misses make a quiet service a few times slower every day. */
const FAR_SLOWER = 5;

export const isLasting = ({ harm, held, growth }: Shift) =>
  held >= SIGNIFICANT && (harm === 'failures' || growth >= SLOWER);
export const isSharp = ({ harm, held, growth }: Shift) =>
  held >= SHARP && (harm === 'failures' || growth >= FAR_SLOWER);

const CALM_SECONDS = 900;
const IN_MILLISECONDS = ['AWS/Lambda', 'AWS/ApiGateway', 'AWS/DynamoDB', 'AWS/S3', 'AWS/States', 'AWS/AppSync'];

/** The series that measure one harm, and those of them that speak for the most requests. */
function measuring(all: readonly Series[], harm: Harm) {
  const signals = harm === 'latency' ? ['latency'] : ['errors', 'throttles', 'availability'];
  const series = all.filter((each) => signals.includes(each.signal) && measuresHarm(each, all));
  const means = series.filter((each) => reachOf(each) === 1);
  return { series, sized: means.length > 0 ? means : series };
}

/** Two sources need not put their points at the same second. */
const isIn = (times: readonly number[], at: number) => times.some((time) => Math.abs(time - at) < 30);
const valuesAt = ({ points }: Series, times: readonly number[]) =>
  points.filter(([at]) => isIn(times, at)).map(([, value]) => value);

/** One for each series that could show the harm. */
export function episodesOf(component: readonly Series[], harm: Harm, since: Date): Episode[] {
  return measuring(component, harm).sized.flatMap((series) => {
    const points = series.points.map(([at, value]) => ({ at, value: directionOf(series) * value }));
    const during = points.filter(({ at }) => at * 1000 >= since.getTime());
    const values = during.map(({ value }) => value).sort((a, b) => b - a);
    const floor = Math.min(...values, directionOf(series) * normalOf(series));
    const [highest = floor, next = floor] = values;
    // One point far above other bad ones must not make them look calm.
    const halfway = (floor + (next - floor >= SIGNIFICANT * noiseOf(series) ? next : highest)) / 2;
    const bad = during.filter(({ value }) => value > halfway).map(({ at }) => at);
    const [onset] = bad;
    if (onset === undefined) return [];
    const calm = points.filter(({ at, value }) => at < onset && at >= onset - CALM_SECONDS && value <= halfway);
    return { bad, calm: calm.map(({ at }) => at) };
  });
}

/** Requests in a period of the episode. */
export function requestsOf(component: readonly Series[], { bad }: Episode): number | undefined {
  const counts = component
    .filter(({ signal }) => signal === 'requests')
    .flatMap((series) => valuesAt(series, bad).map((value) => value * eventsIn(series)));
  return counts.length > 0 ? mean(counts) : undefined;
}

export function shiftOf(
  component: readonly Series[],
  harm: Harm,
  episode: Episode,
  requests?: number,
): Shift | undefined {
  const { series, sized } = measuring(component, harm);
  const shifts = series.flatMap((each) => shiftIn(each, harm, episode, requests) ?? []);
  const size = (shift: Shift) => (reachOf(shift.series) === 1 ? shift.excess : shift.score);
  const [largest] = shifts.filter((shift) => sized.includes(shift.series)).sort((a, b) => size(b) - size(a));
  // Percentiles can show more clearly than a noisy mean that a change is real.
  const clearest = (key: 'score' | 'held') => Math.max(largest?.[key] ?? 0, median(shifts.map((shift) => shift[key])));
  return largest && { ...largest, score: clearest('score'), held: clearest('held') };
}

function shiftIn(series: Series, harm: Harm, { bad, calm }: Episode, requests: number | undefined): Shift | undefined {
  const [values, earlier] = [valuesAt(series, bad), valuesAt(series, calm)];
  if (values.length === 0 || (earlier.length === 0 && !series.baseline)) return undefined;
  // Held against the minutes just before: what was already wrong then did not start this.
  const before = earlier.length > 0 ? median(earlier) : normalOf(series);
  const worse = (value: number) => Math.max(0, directionOf(series) * (value - before));
  const [peak, next = before] = values.toSorted((a, b) => worse(b) - worse(a));
  // Failures at a low rate miss a period now and then, but latency that is really worse stays worse.
  const pairs = series.points.map(([at, value], index) => {
    const [earlierAt, earlierValue] = series.points[index - 1] ?? [at, before];
    return isIn(bad, at) || isIn(bad, earlierAt) ? Math.min(worse(value), worse(earlierValue)) : 0;
  });
  const kept = Math.max(...pairs, harm === 'failures' ? worse(next) : 0);
  const worst = series.points.findIndex(([at, value]) => isIn(bad, at) && value === peak);
  const during = mean(values);

  const unit = unitOf(series, requests || 1);
  // Latency that has drifted up from its baseline is noisier in step, and one failed request is never news.
  const drift = harm === 'latency' ? Math.max(1, before / (normalOf(series) || Infinity)) : 1;
  const noise = Math.max(noiseOf(series) * drift, harm === 'failures' && requests ? 1 / (unit * requests) : 0);
  const [score, held] = [worse(during) / noise, kept / noise];
  return {
    harm,
    series,
    before,
    during,
    worst,
    score,
    held,
    growth: 1 + kept / before,
    excess: worse(during) * unit,
    noise: noise * unit,
  };
}

/** What one unit of the series costs each request, in seconds or in failures. */
function unitOf(series: Series, requests: number): number {
  if (series.signal === 'latency') return IN_MILLISECONDS.includes(series.namespace) ? 1 / 1000 : 1;
  if (series.statistic === 'Sum' || series.statistic === 'Rate') return eventsIn(series) / requests;
  const inPercent = series.points.some(([, value]) => value > 1);
  return inPercent ? 1 / 100 : 1;
}
