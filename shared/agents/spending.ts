import type { AgentDay, AgentStatus } from '../contract/agents.ts';

export const SHOWN_DAYS = 30;
const DAY_MS = 86_400_000;

/** The 30 UTC dates that end with `last`, oldest first. */
export function lastDates(last: string): string[] {
  const first = Date.parse(last) - (SHOWN_DAYS - 1) * DAY_MS;
  return Array.from({ length: SHOWN_DAYS }, (_, day) => new Date(first + day * DAY_MS).toISOString().slice(0, 10));
}

/** Null if none of them has a price. */
export function totalCost(items: readonly Pick<AgentDay, 'cost'>[]): number | null {
  if (items.every(({ cost }) => cost === null)) return null;
  // Rounding takes away the crumbs that adding fractions leaves.
  return Number(items.reduce((sum, { cost }) => sum + (cost ?? 0), 0).toFixed(12));
}

/** Over the days that are shown. It is zero, and not null, for an agent that has prices and spent nothing. */
export function recentCost({ days, today }: AgentStatus): number | null {
  return totalCost(days) ?? today.cost;
}

/** `$24.10`, or two significant digits for less than ten cents: `$0.000042`. */
export function dollars(amount: number): string {
  const small = amount > 0 && amount < 0.095;
  const digits = small ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}
