import type { Recurrence } from '../evidence/logs.ts';

/** After this long without it, an error that comes back begins a new run. */
const QUIET_MS = 600_000;

export const iso = (at: number | undefined) => (at === undefined ? undefined : new Date(at).toISOString());

/** Counts how one thing recurs. `healthy` is always the number of healthy lines so far. */
export class Tally {
  count = 0;
  before = 0;
  healthyAtLast = 0;
  #firstAt: number | undefined;
  #lastAt: number | undefined;
  #runAt: number | undefined;
  #runCount = 0;
  #healthyAtRun = 0;

  add(at: number | undefined, since: number, healthy: number): void {
    this.count++;
    // It had been mended: far more healthy lines have come than chance would put between two.
    const usualRun = (this.healthyAtLast - this.#healthyAtRun) / (this.#runCount - 1);
    if (this.#runCount >= 3 && healthy - this.healthyAtLast >= 5 + 20 * usualRun) this.#runCount = 0;
    if (at !== undefined) {
      if (at < since) this.before++;
      if (this.#lastAt !== undefined && at - this.#lastAt > QUIET_MS) this.#runCount = 0;
      this.#firstAt = Math.min(at, this.#firstAt ?? at);
    }
    // A line with no date may be from just now, so an older date must not stand for it.
    this.#lastAt = at && Math.max(at, this.#lastAt ?? at);
    if (this.#runCount++ === 0) {
      this.#runAt = at;
      this.#healthyAtRun = healthy;
    }
    this.healthyAtLast = healthy;
  }

  recurrence(healthy: number): Recurrence {
    return {
      count: this.count,
      firstAt: iso(this.#firstAt),
      lastAt: iso(this.#lastAt),
      before: this.before,
      healthyAfter: healthy - this.healthyAtLast,
      run: { startedAt: iso(this.#runAt), count: this.#runCount, healthy: this.healthyAtLast - this.#healthyAtRun },
    };
  }
}
