// A server that refuses the probe's password may be refusing everyone's, or the probe's alone. The probe cannot tell,
// so it stores a failed check. The rules then decide, and everyone else reads the evidence as they decided.
import { suggestsOwnFault } from './across-kinds.ts';
import type { Evidence } from './evidence.ts';

type Checked = Pick<Evidence, 'status' | 'ok' | 'data'>;

/** A process that is gone may only be a pid file that is out of date. */
export function mayBeOwnFault(look: Checked): boolean {
  return suggestsOwnFault(look) || (look.data?.kind === 'process' && look.data.state !== 'running');
}

export function asGap<Seen extends Checked>({ ok, ...look }: Seen) {
  return { ...look, status: 'failed' as const };
}

/** Undoes `asGap`, for the rules, which must weigh the refusal against the service's own errors. */
export function asSeen(item: Evidence): Evidence {
  return item.status === 'failed' && mayBeOwnFault(item) ? { ...item, status: 'found', ok: false } : item;
}
