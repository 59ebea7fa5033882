import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { hashOf } from '../../shared/hash.ts';
import { clip, oneLine, span } from '../../shared/text.ts';
import { lambdaTarget, onExactly } from './target.ts';

/** For the checks before the call, and a cold start. */
const SLACK_MS = 30_000;

/** The user's own function. Whatever else needs doing on AWS is done there, with that function's rights. */
export function lambdaInvokeAction(service: string, config: ActionConfigOf<'lambda-invoke'>): Action {
  const target = lambdaTarget(config.function);
  const read = onExactly(config.function, 'lambda:GetFunctionConfiguration');
  const input = config.payload === undefined ? "the incident's id and service" : JSON.stringify(config.payload);
  const action = awsAction({
    needs: {
      plan: { rights: [read] },
      run: { rights: [read, onExactly(config.function, 'lambda:InvokeFunction')] },
    },
    timeoutMs: 20 * 60_000,
    parameters: z.object({ code: z.string(), timeoutSeconds: z.number() }),

    async decide(signal) {
      const { describeFunction } = await import('./client.ts');
      const {
        FunctionArn,
        State,
        Version,
        CodeSha256,
        LastModified,
        Timeout = 900,
      } = await describeFunction(target, signal);
      demand(State !== 'Failed' && State !== 'Pending', `The function ${target.label} is ${State}.`);
      return {
        summary: `Invoke the Lambda function ${target.label}${config.description ? `: ${config.description}` : ''}`,
        target: FunctionArn ?? target.label,
        // The payload may hold a secret, so it is the proposal's fingerprint that covers it.
        parameters: { code: hashOf([Version, CodeSha256]).slice(0, 16), timeoutSeconds: Timeout },
        before: `version ${Version}, last updated at ${LastModified}`,
        after: `run once, for at most ${span(Timeout * 1000)}`,
        details: [`Payload: ${input.length > 4000 ? 'as in the configuration, too long to show' : input}`],
        undo: cannotUndo('Pizarra cannot see what the function does, so it cannot reverse it.'),
        sideEffects: ["Whatever the function does, with its own role's rights."],
      };
    },

    async act(_parameters, { incident, signal }) {
      const { invoke } = await import('./client.ts');
      const payload = config.payload === undefined ? { incident, service } : config.payload;
      const { failed, reply } = await invoke(target, payload, signal);
      const detail = `${target.label} ${failed ? 'failed with' : 'returned'} ${clip(oneLine(reply), 2000) || 'nothing'}`;
      return { result: failed ? 'failed' : 'succeeded', detail };
    },

    // Lambda cannot be asked about a call whose reply was lost, but the function's timeout bounds it.
    async follow({ timeoutSeconds }, { startedAt, now }) {
      if (now.getTime() - startedAt.getTime() < timeoutSeconds * 1000 + SLACK_MS) return { result: 'running' };
      return { result: 'unknown', detail: `No reply came from ${target.label}, and its timeout has passed.` };
    },
  });
  return {
    ...action,
    // A plan of version 0.1 has no fingerprint, but a hash of the payload.
    async start({ parameters: { input: approved, ...parameters }, ...plan }, context) {
      if (approved === undefined || approved === hashOf(input).slice(0, 16))
        return action.start({ ...plan, parameters }, context);
      return { result: 'refused', detail: 'Its payload has changed since the proposal.' };
    },
  };
}
