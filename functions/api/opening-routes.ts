import { type Context, Hono } from 'hono';
import type { Service } from '../../shared/config/service.ts';
import { followUpRequestSchema, investigateRequestSchema } from '../../shared/contract/routes.ts';
import { InputError, Refusal } from '../../shared/errors.ts';
import type { Purpose } from '../../shared/incident/follow-up.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { nearest } from '../../shared/nearest.ts';
import { clip } from '../../shared/text.ts';
import { anyApprover, approverFor } from '../approvers/acting.ts';
import { startExecution } from '../executions.ts';
import { type Ask, askForFollowUp } from '../follow-ups/ask.ts';
import { refuseIfHeld } from '../follow-ups/held.ts';
import { obstacleToUndo } from '../follow-ups/undo-offer.ts';
import { needsStart, openOrJoin } from '../intake/open-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import type { ApiEnv } from './caller.ts';
import { fullView } from './full-view.ts';
import { incidentIn } from './incident-in.ts';
import { jsonBody, serviceNamed } from './request.ts';

/** Under `/api/incidents`: the ways in which a person opens one. */
export function openingRoutes(runtime: Runtime): Hono<ApiEnv> {
  const answer = async (c: Context<ApiEnv>, { board, opened }: { board: Board; opened: boolean }) =>
    c.json(await fullView(runtime, board), opened ? 201 : 200);
  const followUp = async (c: Context<ApiEnv>, ask: Ask, from?: Board) => {
    await refuseIfHeld(runtime, serviceNamed(runtime.config, ask.service), ask.by, ask.purpose);
    return answer(c, await askForFollowUp(runtime, ask, from));
  };

  return new Hono<ApiEnv>()
    .post('/', async (c) => {
      anyApprover(runtime, c);
      const { service, since, question, action } = await jsonBody(c, investigateRequestSchema);
      const by = approverFor(runtime, c, service).name;
      const configured = serviceNamed(runtime.config, service);
      if (question && action !== undefined) throw new InputError('Ask a question or pick an action, not both.');
      if (question && !runtime.config.model)
        throw new InputError('A question needs a model. Add "model" to the configuration.');
      if (since && new Date(since) > runtime.now())
        throw new InputError(`The trouble cannot begin in the future: ${since}.`);
      if (action !== undefined) return followUp(c, { service, by, since, purpose: pickOf(configured, action) });

      const { board, opened } = await openOrJoin(runtime, { service, alerts: [], by, since, question });
      if (!board) throw new Error(`No incident could be opened for ${service}.`);
      if (needsStart(board)) await startExecution(runtime, board.id);
      return answer(c, { board, opened });
    })
    .post('/:id/follow-up', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'decide');
      const { action } = await jsonBody(c, followUpRequestSchema);
      const service = serviceNamed(runtime.config, openingOf(board).service);
      const purpose: Purpose = action === undefined ? { kind: 'look-again' } : pickOf(service, action);
      return followUp(c, { service: service.name, by: caller.name, purpose }, board);
    })
    .post('/:id/undo', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'decide');
      const obstacle = await obstacleToUndo(runtime, board);
      if (obstacle) throw new Refusal(409, obstacle);
      const purpose: Purpose = { kind: 'undo', of: board.id, action: board.state.proposal?.action ?? '' };
      const { service } = openingOf(board);
      return followUp(c, { service, by: caller.name, purpose }, board);
    });
}

function pickOf({ name, actions }: Service, action: string): Purpose {
  if (Object.hasOwn(actions, action)) return { kind: 'pick', action };
  const names = Object.keys(actions);
  const near = nearest(action, names);
  const hint = `${near ? `Did you mean "${near}"? ` : ''}Its actions: ${names.join(', ') || 'none'}.`;
  throw new InputError(`${name} has no action "${clip(action, 80)}". ${hint}`);
}
