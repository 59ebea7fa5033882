/**
 * Calls `expire` after `ms`, or sooner if the signal aborts, and returns a function that cancels it. (On Node 20,
 * `AbortSignal.any` can lose an `AbortSignal.timeout` to the garbage collector, and then never fires.)
 */
export function onDeadline(ms: number, signal: AbortSignal, expire: () => void): () => void {
  const timer = setTimeout(expire, signal.aborted ? 0 : ms);
  signal.addEventListener('abort', expire, { once: true });
  return () => {
    clearTimeout(timer);
    signal.removeEventListener('abort', expire);
  };
}

/** How many milliseconds the work took. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}
