import type { Evidence } from '../evidence/evidence.ts';
import { inHindsight } from '../evidence/in-hindsight.ts';
import type { IncidentLog } from './board.ts';

export const FIRST_ROUND = 'first';

/** A round is named for the entry that it follows, so whatever arrived while it ran can be told apart. */
export function nextRound(kind: 'recheck' | 'verify', log: IncidentLog): string {
  return `${kind}-${log.entries.length}`;
}

export function startOfRound(round: string): number {
  return Number(round.split('-')[1] ?? 0);
}

export function purposeOf(round: string): 'investigate' | 'recheck' | 'verify' {
  if (round.startsWith('recheck-')) return 'recheck';
  return round.startsWith('verify-') ? 'verify' : 'investigate';
}

/** An endpoint that turns the probe away still counts as failing here: its users may be turned away too. */
function judged(log: IncidentLog, isWanted: (item: Evidence) => boolean): Evidence[] {
  const wanted = log.all('evidence').filter(isWanted);
  return wanted.map((item) => (item.tool === 'check_service' ? item : inHindsight(item, log.state)));
}

export function evidenceIn(log: IncidentLog, round: string): Evidence[] {
  return judged(log, (item) => item.round === round);
}

/** What the diagnosis rests on: the first round, then what a model asked for. */
export function investigationEvidence(log: IncidentLog): Evidence[] {
  return judged(log, (item) => purposeOf(item.round) === 'investigate');
}

/** Verification counts only data from after this time. */
export function verifyingSince({ state }: IncidentLog): string | undefined {
  return state.watching?.since ?? state.actionEnded?.at;
}

/** Whether an alarm has fired since the entry `seq`, and still does. */
export function firedSince(log: IncidentLog, seq: number): boolean {
  const news = new Set(log.entries.slice(seq).map((entry) => entry.field));
  return log.all('alert').some((alert) => alert.state === 'firing' && news.has(`alert:${alert.key}`));
}
