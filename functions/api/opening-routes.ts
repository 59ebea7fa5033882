import { Hono } from 'hono';
import { investigateRequestSchema } from '../../shared/contract/routes.ts';
import { InputError } from '../../shared/errors.ts';
import { incidentOf } from '../../shared/incident/view.ts';
import { startExecution } from '../executions.ts';
import { needsStart, openOrJoin } from '../intake/open-incident.ts';
import type { Runtime } from '../runtime.ts';
import { type ApiEnv, callerWho } from './caller.ts';
import { jsonBody, serviceNamed } from './request.ts';

/** Under `/api/incidents`: the ways in which a person opens one. */
export function openingRoutes(runtime: Runtime): Hono<ApiEnv> {
  return new Hono<ApiEnv>().post('/', async (c) => {
    const by = callerWho(c, 'decide').name;
    const { service, since, question } = await jsonBody(c, investigateRequestSchema);
    serviceNamed(runtime.config, service);
    if (question && !runtime.config.model)
      throw new InputError('A question needs a model. Add "model" to the configuration.');
    if (since && new Date(since) > runtime.now())
      throw new InputError(`The trouble cannot begin in the future: ${since}.`);
    const { board, opened } = await openOrJoin(runtime, { service, alerts: [], by, since, question });
    if (!board) throw new Error(`No incident could be opened for ${service}.`);
    if (needsStart(board)) await startExecution(runtime, board.id);
    return c.json(incidentOf(board), opened ? 201 : 200);
  });
}
