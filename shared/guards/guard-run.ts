import * as z from 'zod';
import type { Violation } from '../contract/agents.ts';
import { type BudgetLimits, checkBudget } from './budget.ts';
import type { CallRecord } from './calls.ts';
import { dailyTokensSchema, spend } from './daily-tokens.ts';
import { BASELINE_RUNS, baselineOf, checkGrowth, type RunSize } from './growth.ts';
import { checkOutput, type OutputCheck, rememberValues } from './output.ts';
import type { AgentRun } from './run.ts';
import { guardCalls, NO_CALLS, type StuckLimits } from './stuck.ts';

const strings = z.array(z.string()).readonly();
const sizes = z.array(z.object({ tokens: z.number(), iterations: z.number() }));

export const guardMemorySchema = z.object({
  calls: z.object({ last: strings, runs: strings }),
  values: z.record(z.string(), strings).readonly(),
  firstRuns: sizes,
  latestRuns: sizes,
  ...dailyTokensSchema.shape,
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

/** For when a person has looked: forgets the streaks, and the baseline if asked. Values and spending stay. */
export function resetGuards(memory: GuardMemory, { baseline = false } = {}): GuardMemory {
  return { ...memory, calls: NO_CALLS, latestRuns: [], firstRuns: baseline ? [] : memory.firstRuns };
}
