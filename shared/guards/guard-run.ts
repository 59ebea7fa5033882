import * as z from 'zod';
import type { Violation } from '../contract/agents.ts';
import { type BudgetLimits, checkBudget } from './budget.ts';
import type { CallRecord } from './calls.ts';
import { BASELINE_RUNS, baselineOf, checkGrowth, type RunSize } from './growth.ts';
import { checkOutput, type OutputCheck, rememberValues } from './output.ts';
import type { AgentRun } from './run.ts';
import { guardCalls, NO_CALLS, type StuckLimits } from './stuck.ts';

const strings = z.array(z.string()).readonly();
const sizes = z.array(z.object({ tokens: z.number(), iterations: z.number() }));
const daySchema = z.object({ date: z.string(), tokens: z.number(), outputTokens: z.number() });

const DAY_MS = 86_400_000;
const KEPT_DAYS = 7;

export const guardMemorySchema = z.object({
  calls: z.object({ last: strings, runs: strings }),
  values: z.record(z.string(), strings).readonly(),
  firstRuns: sizes,
  latestRuns: sizes,
  /** The day that was last spent on. */
  day: daySchema,
  /** The days that were spent on before it, last first, in case the clock returns to one. */
  otherDays: z.array(daySchema).optional(),
});

/** What the guards keep between an agent's runs. It is plain JSON, of bounded size, with none of a run's content. */
export type GuardMemory = z.infer<typeof guardMemorySchema>;

export const NO_MEMORY: GuardMemory = {
  calls: NO_CALLS,
  values: {},
  firstRuns: [],
  latestRuns: [],
  day: { date: '', tokens: 0, outputTokens: 0 },
};

export interface GuardRules extends StuckLimits, BudgetLimits {
  readonly checks?: readonly OutputCheck[];
}

export interface Guarded {
  readonly violations: Violation[];
  /** Keep it, and pass it with the agent's next run. */
  readonly memory: GuardMemory;
}

/** Holds one finished run against every guard. */
export function guardRun(run: AgentRun<CallRecord>, rules: GuardRules, earlier = NO_MEMORY, now = new Date()): Guarded {
  const { checks = [] } = rules;
  const calls = guardCalls(run, rules, earlier.calls);
  const { violations: growth, memory } = guardGrowth(spend(earlier, run, now), run, 1);
  return {
    violations: [
      ...calls.violations,
      ...checkBudget({ run: run.tokens, day: memory.day.tokens }, rules),
      ...growth,
      ...checkOutput(run.output, checks, earlier.values),
    ],
    memory: {
      ...memory,
      calls: calls.memory,
      values: rememberValues(earlier.values, run.output, checks),
    },
  };
}

/** Adds a run to the baseline until that is fixed; after that, `inARow` large runs are a violation. */
export function guardGrowth(memory: GuardMemory, { tokens, iterations }: RunSize, inARow: number): Guarded {
  // A run that never reached its model says nothing about the size of its prompts.
  if (tokens === 0) return { violations: [], memory };
  if (memory.firstRuns.length < BASELINE_RUNS) {
    return { violations: [], memory: { ...memory, firstRuns: [...memory.firstRuns, { tokens, iterations }] } };
  }
  const latestRuns = [...memory.latestRuns, { tokens, iterations }].slice(-inARow);
  const violations = latestRuns.length === inARow ? checkGrowth(latestRuns, baselineOf(memory.firstRuns)) : [];
  return { violations, memory: { ...memory, latestRuns } };
}

function dateOf(now: Date, daysLater = 0): string {
  return new Date(now.getTime() + daysLater * DAY_MS).toISOString().slice(0, 10);
}

/**
 * What was spent in the UTC day of `now`. A date that the clock returns to keeps its count. If the clock is set back
 * over one midnight, spending still counts towards the later day.
 */
export function spentToday({ day, otherDays = [] }: GuardMemory, now: Date): GuardMemory['day'] {
  if (day.date === dateOf(now, 1)) return day;
  const date = dateOf(now);
  return [day, ...otherDays].find((known) => known.date === date) ?? { date, tokens: 0, outputTokens: 0 };
}

export function spend(memory: GuardMemory, usage: Pick<AgentRun, 'tokens' | 'outputTokens'>, now: Date): GuardMemory {
  const { date, tokens, outputTokens } = spentToday(memory, now);
  // A refund can be for a day that has been forgotten since.
  const total = Math.max(tokens + usage.tokens, 0);
  const day = { date, tokens: total, outputTokens: outputTokens + (usage.outputTokens ?? 0) };
  // Once the clock passes midnight in the usual way, counts under later dates came from a wrong clock and are dropped.
  const believed = memory.day.date === dateOf(now, -1);
  const otherDays = [memory.day, ...(memory.otherDays ?? [])]
    .filter((other) => other.tokens > 0 && (believed ? other.date < date : other.date !== date))
    .slice(0, KEPT_DAYS);
  return { ...memory, day, otherDays };
}

/** For when a person has looked: forgets the streaks, and the baseline if asked. Values and spending stay. */
export function resetGuards(memory: GuardMemory, { baseline = false } = {}): GuardMemory {
  return { ...memory, calls: NO_CALLS, latestRuns: [], firstRuns: baseline ? [] : memory.firstRuns };
}
