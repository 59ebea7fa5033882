export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/**
 * Cuts a value no more than it must. `cut` makes it at a size from 0 to `most`, and says in it what was left out. The
 * result is the largest that `fits`, or that of size 0 if none does.
 */
export function shrinkToFit<Value>(most: number, cut: (size: number) => Value, fits: (value: Value) => boolean): Value {
  const whole = cut(most);
  if (fits(whole)) return whole;
  let [enough, tooLarge] = [0, most];
  while (tooLarge - enough > 1) {
    const size = Math.floor((enough + tooLarge) / 2);
    if (fits(cut(size))) enough = size;
    else tooLarge = size;
  }
  return cut(enough);
}

/** The first items, as many as fit in so many bytes of JSON. */
export function firstThatFit<Item>(items: readonly Item[], bytes: number): Item[] {
  const first = (count: number) => items.slice(0, count);
  return shrinkToFit(items.length, first, (kept) => bytesOf(kept) <= bytes);
}
