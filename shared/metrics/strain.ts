import type { Series } from '../evidence/metrics.ts';
import { noiseOf, normalOf, SIGNIFICANT } from './change.ts';

/** A processor or memory that filled up during the incident. */
export interface Strain {
  readonly series: Series;
  readonly before: number;
  readonly during: number;
  /** The index of the point that `during` is. */
  readonly worst: number;
  /** The share of its spare room that it lost, from 0 to 1. */
  readonly lost: number;
}

/** The percentages at which these count as used up. */
export const FULL: Partial<Record<Series['signal'], number>> = { cpu: 90, memory: 95 };

/** A container can burst past 100% of what it reserved. Anything far higher is in another unit, such as bytes. */
export const isPercent = (value: number) => value <= 200;

/**
 * The resource that lost most of its spare room for two points or more, as from 20% used to over 60%. Waiting grows as
 * the spare room shrinks, so a rise from 1% to 10% harms nobody, however many times its noise that is.
 */
export function strainOf(component: readonly Series[], since: Date): Strain | undefined {
  const strains = component.flatMap((series) => {
    if (series.signal !== 'cpu' && series.signal !== 'memory') return [];
    const points = series.points.filter(([at]) => at * 1000 >= since.getTime());
    const [, held] = points.toSorted((a, b) => b[1] - a[1]);
    const before = normalOf(series);
    if (!held || !isPercent(held[1]) || held[1] - before < SIGNIFICANT * noiseOf(series)) return [];
    const lost = Math.min(1, (held[1] - before) / (100 - before));
    // Work queues for a busy processor long before it is full. Memory does no harm until it runs out.
    return lost >= 0.5 && (series.signal === 'cpu' || held[1] >= 90)
      ? { series, before, during: held[1], worst: series.points.indexOf(held), lost }
      : [];
  });
  return strains.sort((a, b) => b.lost - a.lost)[0];
}
