import { Hono } from 'hono';
import { decisionRequestSchema } from '../../shared/contract/routes.ts';
import type { Runtime } from '../runtime.ts';
import type { ApiEnv } from './caller.ts';
import { decide } from './decide.ts';
import { fullView } from './full-view.ts';
import { incidentIn } from './incident-in.ts';
import { jsonBody } from './request.ts';

/** Under `/api/incidents`: approving and rejecting. */
export function decisionRoutes(runtime: Runtime): Hono<ApiEnv> {
  return new Hono<ApiEnv>().post('/:id/decision', async (c) => {
    const { board, caller } = await incidentIn(runtime, c, 'decide');
    await decide(runtime, board, caller, await jsonBody(c, decisionRequestSchema));
    return c.json(await fullView(runtime, board));
  });
}
