import type { Context } from 'hono';
import { Refusal } from '../../shared/errors.ts';
import { INCIDENT_ID } from '../../shared/incident/id.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { clip } from '../../shared/text.ts';
import { anyApprover, approverFor } from '../approvers/acting.ts';
import type { Runtime } from '../runtime.ts';
import { type ApiEnv, callerWho, type Permission } from './caller.ts';

export function idIn(c: Context<ApiEnv>): string {
  const id = c.req.param('id') ?? '';
  if (!INCIDENT_ID.test(id)) throw new Refusal(404, `There is no incident "${clip(id, 80)}".`);
  return id;
}

/** The incident that the path names, for a caller with that permission. A service's own group has `decide` there. */
export async function incidentIn(runtime: Runtime, c: Context<ApiEnv>, permission: Permission) {
  const caller = permission === 'decide' ? anyApprover(runtime, c) : callerWho(c, permission);
  const board = await runtime.boards.open(idIn(c));
  openingOf(board);
  return { board, caller: permission === 'decide' ? approverFor(runtime, c, board) : caller };
}
