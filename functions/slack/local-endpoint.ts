import { setTimeout as sleep } from 'node:timers/promises';
import type { Hono } from 'hono';
import type { Runtime } from '../runtime.ts';
import { signingSecretsIn } from './bots.ts';
import { slackEndpoint } from './endpoint.ts';
import { takePress } from './take-press.ts';

const WAITS_FOR_MS = 1000;

/** For a process that goes on after its answer. It waits a moment for the press, so that a replay gets its refusal. */
export function localSlackEndpoint(runtime: Runtime): Hono {
  return slackEndpoint({
    ...runtime,
    secrets: signingSecretsIn(runtime.config),
    handOn: (request) => Promise.race([takePress(runtime, request), sleep(WAITS_FOR_MS, undefined, { ref: false })]),
  });
}
