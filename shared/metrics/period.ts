import type { Points } from '../evidence/metrics.ts';

/** The usual number of seconds between two points. */
export function periodOf(points: Points): number | undefined {
  const steps = points.slice(1).map(([time], index) => time - (points[index]?.[0] ?? 0));
  return steps.sort((a, b) => a - b)[Math.floor((steps.length - 1) / 2)];
}
