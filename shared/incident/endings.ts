import { clip } from '../text.ts';
import type { IncidentState } from './board.ts';
import { nameOfFix } from './follow-up.ts';
import type { Ending } from './records.ts';

/** More than any proposal is given. One with more time left was made before the clock was set back. */
const LONGEST_WAIT_MS = 25 * 3_600_000;

/**
 * The fields that end an incident, or nothing if it has ended already. A proposal that is still waiting is withdrawn
 * in the same write, so that no decision can land after the end.
 */
export function endingFields(
  state: IncidentState,
  now: Date,
  status: Ending['status'],
  fullReason: string,
): IncidentState | undefined {
  if (state.ending) return undefined;
  const at = now.toISOString();
  const reason = clip(fullReason, 2000);
  const waiting = state.proposal && !state.outcome;
  return {
    outcome: waiting ? { result: status === 'expired' ? 'expired' : 'withdrawn', at, reason } : undefined,
    ending: { status, reason, at },
  };
}

/** Ends the incident if its proposal has waited past its expiry. */
export function expiryFields(state: IncidentState, now: Date): IncidentState | undefined {
  const { proposal, outcome } = state;
  if (!proposal || outcome) return undefined;
  const leftMs = Date.parse(proposal.expiresAt) - now.getTime();
  if (leftMs > 0 && leftMs < LONGEST_WAIT_MS) return undefined;
  const wasBegun = Object.keys(state).some((field) => field.startsWith('approval:'));
  const who = wasBegun ? 'Too few people approved' : 'Nobody decided on';
  return endingFields(state, now, 'expired', `${who} ${nameOfFix(proposal)} in time, so it did not run.`);
}

/** Ends an incident that its workflow cannot go on with, and says how far its action had got. */
export function interruptionFields(
  state: IncidentState,
  now: Date,
  status: 'escalated' | 'failed',
  why: string,
): IncidentState | undefined {
  const { proposal, actionStarted, actionEnded, ending } = state;
  if (ending || !actionStarted) return endingFields(state, now, status, why);
  const { action } = proposal ?? {};
  if (actionEnded) {
    const ran = actionEnded.result === 'unknown' ? 'was started, and its outcome is unknown' : 'ran';
    return endingFields(state, now, status, `${why} The action ${action} ${ran}; the fix has not been verified.`);
  }
  return {
    actionEnded: { result: 'unknown', detail: 'It could not be followed to its end.', at: now.toISOString() },
    ...endingFields(state, now, status, `${why} The action ${action} had started; its outcome is unknown.`),
  };
}
