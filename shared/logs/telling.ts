import type { LogPattern } from '../evidence/logs.ts';
import { signatureNamed } from './signatures.ts';

/** How much an error says of its cause. */
export const TELLS = {
  /** An access log's 500, or a proxy's word on its upstream: only that a request failed. */
  outcome: 0,
  /** Words that no signature knows, or that many faults end in. */
  something: 1,
  /** An exception, and so a place in the code. */
  place: 2,
  reason: 3,
} as const;

export function tellingOf({
  signature: id,
  status,
  frame,
}: Pick<LogPattern, 'signature' | 'status' | 'frame'>): number {
  const signature = signatureNamed(id);
  if (signature?.proxy) return TELLS.outcome;
  if (signature && !signature.vague) return TELLS.reason;
  if (frame || signature?.inCode) return TELLS.place;
  return status && !signature ? TELLS.outcome : TELLS.something;
}
