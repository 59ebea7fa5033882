import type { IncidentState } from '../incident/board.ts';
import { suggestsOwnFault } from './across-kinds.ts';
import type { Evidence } from './evidence.ts';
import { asGap, mayBeOwnFault } from './own-fault.ts';

/** How an earlier version counted a log's errors after a fix. */
const MISDATED = /^(No errors|[\d,]+ errors?) during the incident, in [\d,]+ lines? read/;

/** Completes "No errors since …" during verification. */
export function startOfVerifying({ watching }: IncidentState): string {
  return watching && !watching.fixedBy ? 'the fault went away' : 'the fix';
}

/** Stored evidence in the light of the rest of its incident: a failure that is only the probe's becomes a gap. */
export function inHindsight(item: Evidence, state: IncidentState): Evidence {
  if (item.ok === false && mayBeOwnFault(item) && isOwnFault(item, state)) return asGap(item);
  if (item.data?.kind !== 'logs' || !item.round.startsWith('verify-')) return item;
  return { ...item, summary: item.summary.replace(MISDATED, `$1 since ${startOfVerifying(state)}`) };
}

function isOwnFault(item: Evidence, state: IncidentState): boolean {
  const { diagnosis, proposal } = state;
  if (!diagnosis) return suggestsOwnFault(item);
  const first = state[`evidence:${item.probe}`] ?? item;
  // The probe's settings worked a moment ago, so it is the other end that has changed.
  if (first.ok === true) return false;
  if (!mayBeOwnFault(first)) return suggestsOwnFault(item);
  const isIts = (id = '') => id === item.probe || id.endsWith(`/${item.probe}`);
  // If the fix was proposed for this very failure, verification must see it pass, so it stays a failure.
  if (proposal && isIts(diagnosis.citations[0]?.evidence)) return false;
  return diagnosis.gaps.some(({ evidence }) => isIts(evidence));
}
