import type { Context } from 'hono';
import { Refusal } from '../../shared/errors.ts';

export type Permission = 'read' | 'decide' | 'alarm' | 'report';

/** Who is calling, as the authorizer or the local token says. It never comes from a request's body. */
export interface Caller {
  readonly name: string;
  /** `decide` makes a general approver. A member of a service's own group decides there without it. */
  readonly may: ReadonlySet<Permission>;
  readonly via?: 'console' | 'iam' | 'slack' | 'local';
  /** The person's address in lower case, which is the same however they come. Absent where nothing proves who it is. */
  readonly person?: string;
  /** Which user of the pool it is. That stays when their address changes. */
  readonly login?: string;
  readonly groups?: readonly string[];
}

/** The API is called as `api.fetch(request, { caller })`. */
export interface ApiEnv {
  Bindings: { caller: Caller | undefined };
}

const DOING: Record<Permission, string> = {
  read: 'see incidents',
  decide: 'make changes; that takes an approver',
  alarm: 'deliver alarms',
  report: "report an agent's runs",
};

/** The caller, if it has any of the permissions. */
export function callerWho(c: Context<ApiEnv>, permission: Permission, ...others: Permission[]): Caller {
  const { caller } = c.env;
  if (!caller) throw new Refusal(401, 'Sign in, or send a valid token in the Authorization header.');
  if ([permission, ...others].some((one) => caller.may.has(one))) return caller;
  throw new Refusal(403, `${caller.name} may not ${DOING[permission]}.`);
}
