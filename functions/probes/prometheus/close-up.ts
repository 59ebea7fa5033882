// An alert can fire seconds into a fault, when the usual steps show it in one point only, and one point is no change.
// The last moments are then read again in short steps.
import type { Series } from '../../../shared/evidence/metrics.ts';
import { directionOf, noiseOf, normalOf, SIGNIFICANT } from '../../../shared/metrics/change.ts';
import type { Range, Row } from './client.ts';

const SECONDS = 90;
const STEP = 5;

export const closeUpOf = ({ end }: Range): Range => ({ start: end - SECONDS, end, step: STEP });

/** It has only just begun, or its newest point is far worse than usual and the one before is not. */
export function needsCloseUp(series: Series, { end, step }: Range): boolean {
  const isBad = (value: number) => directionOf(series) * (value - normalOf(series)) >= SIGNIFICANT * noiseOf(series);
  const [first = 0] = series.points[0] ?? [];
  const [before, newest] = series.points.slice(-2).map(([, value]) => isBad(value));
  return first > end - SECONDS - step || (newest === true && !before);
}

/** The rows of the whole range, with the close-up's points in place of their own last ones. */
export function withCloseUp(rows: readonly Row[], close: readonly Row[], { start }: Range): Row[] {
  const byLabels = new Map(close.map(({ labels, points }) => [JSON.stringify(labels), points]));
  return rows.map(({ labels, points }) => {
    const last = byLabels.get(JSON.stringify(labels));
    return { labels, points: last ? [...points.filter(([at]) => at < start), ...last] : points };
  });
}
