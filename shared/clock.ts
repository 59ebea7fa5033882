/** Whether `at` is less than `ms` away. A time far ahead comes from a wrong clock, and must not stay recent until then. */
export function isRecent(at: string, now: Date, ms: number): boolean {
  return Math.abs(now.getTime() - Date.parse(at)) < ms;
}

/** Clocks that are right still differ by about this much. */
const SKEW_MS = 2000;

export function isInTheFuture(at: string, now: Date): boolean {
  return Date.parse(at) > now.getTime() + SKEW_MS;
}
