import { SHOWN_DAYS, totalCost } from '../../shared/agents/spending.ts';
import type { AgentDay } from '../../shared/contract/agents.ts';
import { costOf, type Prices, type Usage } from '../../shared/guards/cost.ts';
import { spentToday } from '../../shared/guards/daily-tokens.ts';
import type { Ledger } from './ledger.ts';

// Spare room, so that dates from a wrong clock do not push out a day that is shown.
const KEPT_DAYS = SHOWN_DAYS + 10;

export function daysOf(ledger: Ledger, prices: Prices | undefined): AgentDay[] {
  return ledger.days ?? daysOfFirstRelease(ledger, prices);
}

/** Adds tokens to today at the present prices, so that later prices cannot change it. Negative tokens are a refund. */
export function charged(ledger: Ledger, usage: Usage, prices: Prices | undefined, now: Date): Ledger {
  const { date } = spentToday(ledger.memory, now);
  const days = daysOf(ledger, prices);
  const before = days.find((day) => day.date === date) ?? { tokens: 0, cost: null };
  const cost = totalCost([before, { cost: prices ? costOf(usage, prices) : null }]);
  const today = { date, tokens: Math.max(before.tokens + usage.tokens, 0), cost: cost && Math.max(cost, 0) };
  return { ...ledger, days: [today, ...days.filter((day) => day.date !== date)].slice(0, KEPT_DAYS) };
}

/** The first release kept the cost of its last runs, and the tokens of its last days. Only the rest is priced now. */
function daysOfFirstRelease({ memory, runs, open }: Ledger, prices: Prices | undefined): AgentDay[] {
  const counts = [memory.day, ...(memory.otherDays ?? [])].filter(({ tokens }) => tokens > 0);
  const all = [...open, ...runs];
  const dates = new Set([...counts.map(({ date }) => date), ...all.map(({ at }) => at.slice(0, 10))]);
  return [...dates].map((date) => {
    const listed = all.filter(({ at }) => at.startsWith(date));
    const listedTokens = listed.reduce((sum, { tokens }) => sum + tokens, 0);
    const count = counts.find((day) => day.date === date);
    const tokens = Math.max(count?.tokens ?? 0, listedTokens);
    const unlisted =
      count && prices && tokens > listedTokens ? costOf(count, prices) * (1 - listedTokens / tokens) : null;
    return { date, tokens, cost: totalCost([...listed, { cost: unlisted }]) };
  });
}
