import { setTimeout as sleep } from 'node:timers/promises';
import { isNamed, messageOf } from '../../shared/errors.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { NoticeRefused } from './channel.ts';

export interface Patience {
  readonly tryMs: number;
  readonly totalMs: number;
  /** The pause before each further try. */
  readonly pausesMs: readonly number[];
}

type Attempt = (signal: AbortSignal) => Promise<unknown>;

/** Tries until it succeeds or patience runs out, and waits as long as a refusal asks. Never throws. */
export async function persist(attempt: Attempt, patience: Patience): Promise<{ ok: boolean; detail?: string }> {
  const deadline = performance.now() + patience.totalMs;
  for (let tries = 1; ; tries++) {
    try {
      await within(Math.min(patience.tryMs, deadline - performance.now()), attempt);
      return { ok: true };
    } catch (error) {
      const asked = error instanceof NoticeRefused ? error.retryAfterMs : 0;
      const pause = Math.max(asked ?? Infinity, patience.pausesMs[tries - 1] ?? Infinity);
      if (performance.now() + pause >= deadline) {
        return { ok: false, detail: `${describe(error)}${tries > 1 ? `, after ${tries} tries` : ''}` };
      }
      await sleep(pause);
    }
  }
}

/** Reading a secret takes no signal, so the deadline is raced as well as passed on. */
export function within(ms: number, attempt: Attempt): Promise<unknown> {
  const signal = AbortSignal.timeout(Math.max(1, Math.ceil(ms)));
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    attempt(signal).then(resolve, reject);
  });
}

function describe(error: unknown): string {
  if (isNamed(error, 'TimeoutError', 'AbortError')) return 'no answer in time';
  // `fetch` says only "fetch failed", and keeps the reason in the cause.
  return clip(oneLine(messageOf(error instanceof TypeError && error.cause ? error.cause : error)), 300);
}
