import { Hono } from 'hono';
import { decisionRequestSchema } from '../../shared/contract/routes.ts';
import { anyApprover } from '../approvers/acting.ts';
import { standingOf } from '../approvers/standing.ts';
import type { Runtime } from '../runtime.ts';
import type { ApiEnv } from './caller.ts';
import { decide } from './decide.ts';
import { fullView } from './full-view.ts';
import { incidentIn } from './incident-in.ts';
import { jsonBody } from './request.ts';

/** Under `/api/incidents`: approving and rejecting. */
export function decisionRoutes(runtime: Runtime): Hono<ApiEnv> {
  return new Hono<ApiEnv>().post('/:id/decision', async (c) => {
    // Which approvers may decide on this incident is for `decide` to say.
    const caller = anyApprover(runtime, c);
    const { board } = await incidentIn(runtime, c, 'read');
    await decide(runtime, board, caller, await jsonBody(c, decisionRequestSchema));
    return c.json({ ...(await fullView(runtime, board)), ...standingOf(runtime, board, caller) });
  });
}
