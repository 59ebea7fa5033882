import type { Context } from 'hono';
import { Refusal } from '../../shared/errors.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { type ApiEnv, type Caller, callerWho } from '../api/caller.ts';
import type { Runtime } from '../runtime.ts';
import { mayHandle, servicesLedBy } from './rights.ts';
import { ruleInForce } from './rule.ts';

/** The caller, if it may make changes for at least one service. */
export function anyApprover({ config }: Runtime, c: Context<ApiEnv>): Caller {
  const { caller } = c.env;
  return caller && servicesLedBy(config, caller).length > 0 ? caller : callerWho(c, 'decide');
}

/** The caller, if it may open an incident of the service or, given an incident, hold it, add a note or follow it up. */
export function approverFor(runtime: Runtime, c: Context<ApiEnv>, subject: string | IncidentLog): Caller {
  const caller = anyApprover(runtime, c);
  if (caller.may.has('decide')) return caller;
  const [service, rule] =
    typeof subject === 'string' ? [subject] : [openingOf(subject).service, ruleInForce(runtime, subject)];
  if (mayHandle(runtime.config, caller, service, rule)) return caller;
  throw new Refusal(
    403,
    `${caller.name} may make changes only for ${servicesLedBy(runtime.config, caller).join(', ')}.`,
  );
}
