import * as z from 'zod';
import { duration } from '../config/values.ts';
import type { ApiClient } from './client.ts';

const count = z.number();

/** How far fixes got, which is counted both by cause and by action. */
const fixCounts = {
  wouldPropose: count,
  proposed: count,
  approved: count,
  rejected: count,
  ran: count,
  resolved: count,
  undone: count,
};

/** docs/track-record.md says what each one means. */
const figuresSchema = z.object({
  incidents: count,
  followUps: count,
  /** `right`, `wrong` and `falseAlarms` together. */
  judged: count,
  right: count,
  wrong: count,
  falseAlarms: count,
  ...fixCounts,
  /** The incidents whose recovery is known, which are all that its mean covers. */
  recovered: count,
  meanSecondsToDiagnosis: z.number().nullable(),
  meanSecondsToRecovery: z.number().nullable(),
});

const actionFiguresSchema = z.object({
  service: z.string(),
  action: z.string(),
  ...fixCounts,
  /** What people made of the diagnoses behind `wouldPropose`. */
  wouldProposeJudged: count,
  wouldProposeRight: count,
});

/** `GET /api/stats?since=30d&service=NAME` */
export const statsSchema = figuresSchema.extend({
  since: z.string(),
  /** False while stored incidents are still being counted. Each request counts more of them. */
  complete: z.boolean(),
  /** The lists with too many names to keep. Their rows are lower bounds; the totals are still exact. */
  shortened: z.array(z.enum(['causes', 'actions', 'alarms'])),
  /** Incidents that have not ended, and so are in no other figure. */
  open: count,
  services: z.array(figuresSchema.extend({ service: z.string() })),
  causes: z.array(figuresSchema.extend({ service: z.string(), cause: z.string() })),
  actions: z.array(actionFiguresSchema),
  /** The noisiest. */
  alarms: z.array(z.object({ service: z.string(), name: z.string(), incidents: count, falseAlarms: count })),
});

export type Figures = z.infer<typeof figuresSchema>;
export type Stats = z.infer<typeof statsSchema>;

export const DEFAULT_WINDOW = '30d';
export const WINDOW_HINT = 'a duration such as 30d or 12h, or a time such as 2026-03-01T02:30Z';

/** When a window such as `30d` or `2026-03-01` begins; nothing if the text is neither. */
export function startOfWindow(text: string, now: Date): Date | undefined {
  // A duration in the configuration is a year at most, and a record can go back further.
  const days = Number(/^(\d{1,5})d$/.exec(text)?.[1]);
  const ago = days * 86_400_000 || duration.safeParse(text.replace(/ ago$/, '')).data;
  const time = ago ? now.getTime() - ago : /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(Math.max(time, 0));
}

export function fetchStats({ get }: Pick<ApiClient, 'get'>, since = DEFAULT_WINDOW, service?: string): Promise<Stats> {
  return get(`/api/stats?${new URLSearchParams({ since, ...(service && { service }) })}`, statsSchema);
}
