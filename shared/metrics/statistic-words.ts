import type { Series } from '../evidence/metrics.ts';
import { span } from '../text.ts';
import { isSum } from './later.ts';
import { periodOf } from './period.ts';

/** How each point of a series was worked out, where its unit does not say. A sum needs the time that it covers. */
export function statisticWords(series: Series): string | undefined {
  // Every query for processor or memory is stored as a `Percent`, even one that gives bytes.
  if (series.statistic === 'Percent') return undefined;
  const period = periodOf(series.points);
  return isSum(series) && period ? `Sum over ${span(period * 1000)}` : series.statistic;
}
