import { findService } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { endingFields, interruptionFields } from '../../shared/incident/endings.ts';
import type { Ending } from '../../shared/incident/records.ts';
import { firedSince } from '../../shared/incident/rounds.ts';
import { type Route, type StepInput, stepInputSchema } from '../../shared/incident/routing.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Handle, Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

export interface StepContext {
  readonly board: Board;
  readonly service: Service;
  readonly runtime: Runtime;
  readonly input: StepInput;
}

export const CLOSE: Route = { next: 'close' };

/**
 * Makes a function's code from a step. Any step may be repeated, so it reads what is done from the blackboard. An
 * incident that has ended, by a person's hand too, goes straight to Close.
 */
export function step(run: (context: StepContext) => Promise<Route>): Handle {
  return async (event, runtime) => {
    const input = stepInputSchema.parse(event);
    const board = await runtime.boards.open(input.incident);
    const name = openingOf(board).service;
    const service = findService(runtime.config, name);
    let route = CLOSE;
    const gone = `${name} is no longer in the configuration.`;
    if (!service)
      await board.writeIf('workflow', (state) => interruptionFields(state, runtime.now(), 'escalated', gone));
    else if (!board.state.ending) route = await run({ board, service, runtime, input });
    return { incident: input.incident, round: input.round, ...route };
  };
}

type Ender = Pick<StepContext, 'board' | 'runtime'>;

export async function end(
  { board, runtime }: Ender,
  writer: string,
  status: Ending['status'],
  reason: string,
): Promise<Route> {
  await board.writeIf(writer, (state) => endingFields(state, runtime.now(), status, reason));
  return CLOSE;
}

/** For `endHealthy`, once there is no time left to look again. An alarm that goes on firing gets its own incident. */
export const WHATEVER_FIRED = Number.POSITIVE_INFINITY;

/** Ends the incident as healthy, unless an alarm has fired since the entry `seenUpTo`: no check has looked into it. */
export async function endHealthy(
  { board, runtime }: Ender,
  writer: string,
  seenUpTo: number,
  status: 'resolved' | 'recovered',
  reason: string,
): Promise<boolean> {
  await board.writeIf(writer, (state) =>
    firedSince(board, seenUpTo) ? undefined : endingFields(state, runtime.now(), status, reason),
  );
  return board.state.ending !== undefined;
}
