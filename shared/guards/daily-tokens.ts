import * as z from 'zod';
import type { Usage } from './cost.ts';

const DAY_MS = 86_400_000;
const KEPT_DAYS = 7;

const daySchema = z.object({ date: z.string(), tokens: z.number(), outputTokens: z.number() });

export const dailyTokensSchema = z.object({
  /** The day of the latest spending. */
  day: daySchema,
  /** The days of earlier spending, latest first, in case the clock is set back to one. */
  otherDays: z.array(daySchema).optional(),
});

type DailyTokens = z.infer<typeof dailyTokensSchema>;

function dateOf(now: Date, daysLater = 0): string {
  return new Date(now.getTime() + daysLater * DAY_MS).toISOString().slice(0, 10);
}

/**
 * What was spent in the UTC day of `now`. A date that the clock returns to keeps its count. If the clock is set back
 * over one midnight, spending still counts towards the later day.
 */
export function spentToday({ day, otherDays = [] }: DailyTokens, now: Date): DailyTokens['day'] {
  if (day.date === dateOf(now, 1)) return day;
  const date = dateOf(now);
  return [day, ...otherDays].find((known) => known.date === date) ?? { date, tokens: 0, outputTokens: 0 };
}

export function spend<Memory extends DailyTokens>(memory: Memory, usage: Usage, now: Date): Memory {
  const { date, tokens, outputTokens } = spentToday(memory, now);
  // A refund can be for a day that has been forgotten since.
  const total = Math.max(tokens + usage.tokens, 0);
  const day = { date, tokens: total, outputTokens: outputTokens + (usage.outputTokens ?? 0) };
  // Once the clock passes midnight in the usual way, counts under later dates came from a wrong clock and are dropped.
  const isNextDay = memory.day.date === dateOf(now, -1);
  const otherDays = [memory.day, ...(memory.otherDays ?? [])]
    .filter((other) => other.tokens > 0 && (isNextDay ? other.date < date : other.date !== date))
    .slice(0, KEPT_DAYS);
  return { ...memory, day, otherDays };
}
