import { mean } from '../../shared/metrics/statistics.ts';
import { readingOf } from './diagnosis-petshop.ts';
import type { Case } from './petshop-data.ts';

/** The method to beat: the component with the point furthest from its baseline's mean, in standard deviations. */
export function largestZScore(given: Case): string | undefined {
  const { since, columns } = readingOf(given);
  const scores = columns.map(({ component, metric, points }) => {
    const before = points.filter(([at]) => at * 1000 < since.getTime()).map(([, value]) => value);
    const usual = mean(before);
    // A flat baseline would make any step infinite.
    const least = Math.abs(usual) / (metric === 'availability' ? 1000 : 20);
    const deviation = Math.max(Math.sqrt(mean(before.map((value) => (value - usual) ** 2))), least);
    const distances = points.slice(before.length).map(([, value]) => Math.abs(value - usual) / deviation);
    return { component, score: Math.max(0, ...distances.filter(Number.isFinite)) };
  });
  return scores.sort((a, b) => b.score - a.score)[0]?.component;
}
