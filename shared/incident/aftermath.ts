import * as z from 'zod';
import type { IncidentLog } from './board.ts';
import { storedCauseSchema } from './causes.ts';
import { wasNeverInTrouble } from './chain.ts';
import { isHealthy } from './records.ts';

/** What people made of the diagnosis. The newest note that judges it stands. */
export const judgementSchema = z.object({
  verdict: z.enum(['right', 'wrong', 'false-alarm']),
  realCause: storedCauseSchema.optional(),
  by: z.string(),
  at: z.string(),
});

export type Judgement = z.infer<typeof judgementSchema>;

export function judgementOf(log: IncidentLog): Judgement | null {
  const note = log.all('note').findLast((one) => one.falseAlarm || one.realCause || one.right !== undefined);
  if (!note) return null;
  const { by, at, realCause } = note;
  if (note.falseAlarm) return { verdict: 'false-alarm', realCause, by, at };
  const isRight = realCause ? realCause === log.state.diagnosis?.cause && note.right !== false : note.right;
  return { verdict: isRight ? 'right' : 'wrong', realCause, by, at };
}

export function markedFixedIn(log: IncidentLog): { by: string; at: string } | null {
  const note = log.all('note').find(({ fixed }) => fixed);
  return note ? { by: note.by, at: note.at } : null;
}

/** It ended with the trouble still there, and nothing since says that the trouble is over or is handled elsewhere. */
export function needsPerson(log: IncidentLog): boolean {
  const { ending, next, cleared, replacedBy } = log.state;
  if (!ending || isHealthy(ending.status) || next || cleared || replacedBy) return false;
  return !wasNeverInTrouble(log) && !markedFixedIn(log) && judgementOf(log)?.verdict !== 'false-alarm';
}
