export const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** NaN for no values. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

/** The median absolute deviation, scaled to match the standard deviation of normal noise. Outliers hardly move it. */
export function spreadOf(values: readonly number[]): number {
  const middle = median(values);
  return 1.4826 * median(values.map((value) => Math.abs(value - middle)));
}

/** The standard deviation of the normal noise whose highest tenth starts as far above the middle as these values' does. */
export function tailOf(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[Math.floor(0.9 * (sorted.length - 1))] ?? 0) - median(values)) / 1.2816;
}

/** Six significant digits, and whole numbers as they are: all that a chart or a rule needs, in half the bytes. */
export function rounded(value: number): number {
  return Math.abs(value) >= 1e6 ? Math.round(value) : Number(value.toPrecision(6));
}
