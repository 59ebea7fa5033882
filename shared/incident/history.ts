import * as z from 'zod';
import { dateAndTime } from '../rules/wording.ts';
import { plural, span } from '../text.ts';

/** What became of one earlier incident with the same resource and cause. */
export const pastIncidentSchema = z.object({
  incident: z.string(),
  at: z.string(),
  /** Absent where nothing was proposed. */
  action: z.string().optional(),
  result: z.enum(['resolved', 'failed', 'unverified', 'unknown', 'rejected', 'undone', 'not-run']),
  /** Who rejected it, and why; or what went wrong. */
  by: z.string().optional(),
  reason: z.string().optional(),
  realCause: z.string().optional(),
  falseAlarm: z.boolean().optional(),
  /** A person found its diagnosis wrong. */
  wrong: z.boolean().optional(),
  notes: z.array(z.object({ by: z.string(), text: z.string() })),
});

/** What happened before on a proposal's resource and cause. The counts are of the proposal's own action. */
export const historySchema = z.object({
  ran: z.number(),
  resolved: z.number(),
  /** Newest first. */
  recent: z.array(pastIncidentSchema),
});

export type PastIncident = z.infer<typeof pastIncidentSchema>;
export type History = z.infer<typeof historySchema>;

const RESULTS: Record<PastIncident['result'], string> = {
  resolved: 'resolved it',
  failed: 'failed',
  unverified: 'ran without a verified recovery',
  unknown: 'was started with an unknown outcome',
  rejected: 'was rejected',
  undone: 'was undone',
  'not-run': 'was proposed but not run',
};

/** "20 min ago (02:10 UTC)". Text that will be read another day has no `now`, and gives the date instead. */
function when(at: string, now?: Date, localTime?: string): string {
  const dated = dateAndTime(at);
  if (!now) return `at ${dated}`;
  const ms = Math.max(now.getTime() - Date.parse(at), 0);
  return `${span(ms)} ago (${localTime ?? (ms < 86_400_000 ? dated.slice(11) : dated)})`;
}

/** "restart-db was rejected by ana 20 min ago (02:10 UTC): the disk is full." `localTime` replaces the UTC time. */
export function tellOf(past: PastIncident, now?: Date, localTime?: string): string {
  const what = past.action ? `${past.action} ${RESULTS[past.result]}` : 'An incident ended with no fix';
  const told = `${what}${past.by ? ` by ${past.by}` : ''} ${when(past.at, now, localTime)}`;
  return (past.reason ? `${told}: ${past.reason}` : told).replace(/(?<![.!?…])$/, '.');
}

/** For every place that shows a proposal. The lines may hold people's words. */
export function historyLines(action: string, { ran, resolved, recent }: History, now?: Date): string[] {
  const count = ran > 0 ? `${action} ran ${plural(ran, 'time')}, resolved ${resolved}.` : `${action} has not run.`;
  return [
    count,
    ...recent.map((past) =>
      [
        tellOf(past, now),
        past.falseAlarm && 'It was a false alarm.',
        past.wrong && !past.realCause && 'The diagnosis was wrong.',
        past.realCause && `The real cause was ${past.realCause}.`,
        ...past.notes.map(({ by, text }) => `${by} noted: ${text}`),
      ]
        .filter(Boolean)
        .join(' '),
    ),
  ];
}
