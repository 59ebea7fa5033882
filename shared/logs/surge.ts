import type { RouteTraffic } from '../evidence/logs.ts';

/** The seconds in which there were requests, oldest first, and how many there were in each. */
export interface Timeline {
  readonly seconds: number[];
  readonly counts: number[];
}

const TIMES_USUAL = 5;
/** Fewer requests than this are no surge, however quiet it was before. */
const LEAST_IN_SURGE = 100;
/** A log that had hardly begun shows nothing of what is usual. */
const LEAST_BEFORE = { requests: 20, seconds: 5 };

const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);
const round = (rate: number) => Number(rate.toPrecision(3));

/** The step up in a route's traffic, if it has one. `log` is the traffic of every route. */
export function surgeIn(route: Timeline, log: Timeline): RouteTraffic['surge'] {
  const [start = 0, end = 0] = [log.seconds[0], log.seconds.at(-1)];
  const total = sum(route.counts);
  let best: { at: number; rate: number; usualRate: number; fit: number } | undefined;
  let before = 0;
  for (const [index, at] of route.seconds.entries()) {
    const after = total - before;
    if (at - start >= LEAST_BEFORE.seconds) {
      const [rate, usualRate] = [after / (end - at + 1), before / (at - start)];
      // The likeliest moment for a step between two steady rates of random arrivals.
      const fit = after * Math.log(rate) + (before && before * Math.log(usualRate));
      if (!best || fit > best.fit) best = { at, rate, usualRate, fit };
    }
    before += route.counts[index] ?? 0;
  }
  if (!best) return undefined;
  const { at, rate, usualRate } = best;
  const known = sum(log.counts.slice(0, log.seconds.indexOf(at))) >= LEAST_BEFORE.requests;
  if (!known || rate < TIMES_USUAL * usualRate || rate * (end - at + 1) < LEAST_IN_SURGE) return undefined;
  return { at: new Date(at * 1000).toISOString(), rate: round(rate), usualRate: round(usualRate) };
}
