import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { SLACK_PATH } from '../../shared/contract/gateway.ts';
import { messageOf, Refusal } from '../../shared/errors.ts';
import { within } from '../notices/persist.ts';
import type { Log } from '../runtime.ts';
import type { SigningSecret } from './bots.ts';
import { type SignedRequest, signersOf } from './signature.ts';

// A press repeats its message, which is far smaller. This much, in base64, can be handed to another invocation.
const MAX_BODY_BYTES = 180 * 1024;
// Slack waits three seconds, of which a cold start and the way there and back take some.
const ANSWER_WITHIN_MS = 2000;

export interface EndpointParts {
  readonly secrets: readonly SigningSecret[];
  /** Passes on a request whose signature is good. The answer waits for it, so the slow work must go on without it. */
  readonly handOn: (request: SignedRequest, signal: AbortSignal) => Promise<unknown>;
  readonly log: Log;
  readonly now: () => Date;
}

/** Where Slack reports a press. It checks the signature and answers, and itself touches no table and calls no Slack. */
export function slackEndpoint({ secrets, handOn, log, now }: EndpointParts): Hono {
  const onError = () => {
    throw new Refusal(413, 'The body is larger than any that Slack sends.');
  };
  return new Hono()
    .post(SLACK_PATH, bodyLimit({ maxSize: MAX_BODY_BYTES, onError }), async (c) => {
      const request = {
        timestamp: c.req.header('X-Slack-Request-Timestamp') ?? '',
        signature: c.req.header('X-Slack-Signature') ?? '',
        body: Buffer.from(await c.req.arrayBuffer()).toString('base64'),
      };
      await within(ANSWER_WITHIN_MS, async (signal) => {
        await signersOf(request, secrets, now());
        signal.throwIfAborted();
        await handOn(request, signal);
      });
      return c.body(null, 200);
    })
    .onError((error, c) => {
      if (error instanceof Refusal) return c.json({ error: error.message }, error.status);
      // The caller may be anyone, so the cause goes to the log alone. Slack shows the presser a warning.
      log.error('A press in Slack could not be taken.', { error: messageOf(error) });
      return c.json({ error: 'Pizarra could not take that; its log says why.' }, 503);
    });
}
