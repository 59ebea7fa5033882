// How `discover` and `backtest` keep within AWS's rate limits, which the account's own tools share.
import { setTimeout as sleep } from 'node:timers/promises';
import pThrottle from 'p-throttle';
import { statusOf } from '../functions/aws/errors.ts';

const DENIED = /AccessDenied|Unauthorized|NotAuthorized|AuthorizationError|Forbidden/;
const THROTTLED = /Throttl|TooManyRequests|LimitExceeded/;

export const isDenial = (error: unknown) =>
  error instanceof Error && (DENIED.test(error.name) || /not authorized/i.test(error.message));

export const isThrottle = (error: unknown) =>
  statusOf(error) === 429 || (error instanceof Error && THROTTLED.test(error.name));

/** At most `limit` calls in any `interval` milliseconds. */
interface Rate {
  readonly limit: number;
  readonly interval: number;
}

/** Makes calls wait for their turn. Calls with one key share one rate. */
export class Turns {
  readonly #queues = new Map<string, () => Promise<void>>();

  waitFor(key: string, rate: Rate): Promise<void> {
    const queue = this.#queues.get(key) ?? pThrottle({ ...rate, strict: true })(async () => {});
    this.#queues.set(key, queue);
    return queue();
  }
}

/** Sends a throttled call again after each pause, in milliseconds. After the last pause, a throttle is thrown too. */
export async function despiteThrottling<Reply>(pauses: Iterable<number>, send: () => Promise<Reply>): Promise<Reply> {
  for (const pause of pauses) {
    try {
      return await send();
    } catch (error) {
      if (!isThrottle(error)) throw error;
      await sleep(pause);
    }
  }
  return send();
}
