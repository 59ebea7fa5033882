import { type Evidence, isUnconfigured } from '../../shared/evidence/evidence.ts';
import type { Appearance } from '../parts/badge.tsx';

/** In the order of the list: what is wrong, what is unknown, what was only read, what is fine. */
export const VERDICTS = {
  failed: { label: 'Failed', tone: 'bad', icon: 'cross' },
  unseen: { label: 'Not seen', tone: 'warn', icon: 'unseen' },
  seen: { label: 'Seen', tone: 'busy', icon: 'eye' },
  passed: { label: 'Passed', tone: 'good', icon: 'check' },
  empty: { label: 'Nothing found', tone: 'plain', icon: 'dash' },
  unset: { label: 'Not configured', tone: 'plain', icon: 'dash' },
} as const satisfies Record<string, Appearance>;

/** Only a direct check can pass. Logs that were read, or a probe that could not look, never show as healthy. */
export function verdictOn(item: Evidence) {
  const { status, ok } = item;
  if (status === 'failed') return VERDICTS.unseen;
  if (ok !== undefined) return ok ? VERDICTS.passed : VERDICTS.failed;
  if (status !== 'empty') return VERDICTS.seen;
  return isUnconfigured(item) ? VERDICTS.unset : VERDICTS.empty;
}
