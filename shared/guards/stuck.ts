import type { Violation } from '../contract/agents.ts';
import { type CallRecord, readCalls } from './calls.ts';
import { fingerprint } from './fingerprint.ts';
import { growingLimitIn } from './growing-limit.ts';
import { refuseDeep } from './nesting.ts';
import { retriesIn } from './retries.ts';
import { describeStep, type Step, stepsOf } from './steps.ts';

const REPEATS = 3;

export interface StuckLimits {
  /**
   * The most iterations in one run.
   * @default 100
   */
  readonly maxSteps?: number;
  /**
   * How many calls in a row may bring nothing new.
   * @default 2
   */
  readonly maxStaleCalls?: number;
  /**
   * Tools that may repeat with the same result, such as one that asks whether a job is done.
   * @default - none
   */
  readonly polls?: readonly string[];
}

/** What is kept of earlier runs' calls. */
export interface CallMemory {
  /** The last few calls, oldest first. */
  readonly last: readonly string[];
  /** Each of the last runs' calls as a whole, oldest first. */
  readonly runs: readonly string[];
}

export const NO_CALLS: CallMemory = { last: [], runs: [] };

interface Calls {
  readonly toolCalls: readonly CallRecord[];
  readonly iterations?: number;
  readonly output?: unknown;
}

/** Whether an agent is going round in circles. Call it after each step, or once with a whole run. */
export function checkStuck(run: Calls, limits: StuckLimits = {}, earlier: CallMemory = NO_CALLS): Violation[] {
  return guardCalls(run, limits, earlier).violations;
}

/** `checkStuck`, with what to remember of this run's calls. */
export function guardCalls(
  { toolCalls, iterations = 0, output }: Calls,
  { maxSteps = 100, maxStaleCalls = 2, polls }: StuckLimits,
  earlier: CallMemory,
): { violations: Violation[]; memory: CallMemory } {
  refuseDeep(output, 'output');
  const steps = stepsOf(readCalls(toolCalls), polls);
  // A run may well do nothing but poll, and find what the last one found.
  const work = steps.filter((step) => !step.polls);
  const runKey = work.length > 0 ? runKeyOf(steps, output) : undefined;
  const reason =
    loopIn(steps, earlier.last) ??
    staleCallsIn(steps, maxStaleCalls) ??
    retriesIn(steps) ??
    growingLimitIn(steps) ??
    repeatedRun(runKey, earlier.runs) ??
    (iterations > maxSteps ? `It took ${iterations} steps, and maxSteps is ${maxSteps}.` : undefined);
  const last = [...earlier.last, ...steps.slice(-REPEATS).map((step) => step.lastingKey)].slice(-REPEATS);
  return {
    violations: reason ? [{ guard: 'stuck', reason }] : [],
    memory: runKey ? { last, runs: [...earlier.runs, runKey].slice(1 - REPEATS) } : earlier,
  };
}

/** Where no call says what it brought, the run's output is the only result there is. */
function runKeyOf(steps: readonly Step[], output: unknown): string {
  const result = steps.every((step) => step.saysNothing) ? output : undefined;
  return fingerprint([[...new Set(steps.map((step) => step.lastingKey))].sort(), result]);
}

function loopIn(steps: readonly Step[], before: readonly string[]): string | undefined {
  for (const [index, step] of steps.entries()) {
    if (step.polls) continue;
    const spansRuns = (length: number) => index + 1 < length;
    /** The keys of so many calls up to this one, newest first. */
    const latest = (length: number) => {
      const own = steps.slice(Math.max(index + 1 - length, 0), index + 1);
      return (
        spansRuns(length) ? [...before, ...own.map((one) => one.lastingKey)] : own.map((one) => one.key)
      ).reverse();
    };
    const across = (length: number) => (spansRuns(length) ? ', across runs' : '');
    const three = latest(3);
    if (three[0] === three[1] && three[0] === three[2]) {
      return `It called ${describeStep(step)} three times in a row with no change in the result${across(3)}.`;
    }
    const four = latest(4);
    // A job whose every run is A then B is not going back and forth, so across runs only lone calls make a cycle.
    if (four[0] === four[2] && four[1] === four[3] && (index >= 3 || steps.length === 1)) {
      return `It went back and forth between ${describeStep(step)} and one other call (A-B-A-B)${across(4)}.`;
    }
  }
  return undefined;
}

function staleCallsIn(steps: readonly Step[], most: number): string | undefined {
  const [made, brought] = [new Set<string>(), new Set<string>()];
  let stale = 0;
  for (const step of steps) {
    stale = made.has(step.key) || brought.has(step.news) ? stale + 1 : 0;
    made.add(step.key);
    brought.add(step.news);
    if (stale > most) return `${stale} calls in a row brought nothing new, the last being ${describeStep(step)}.`;
  }
  return undefined;
}

/** A run may begin with the same few calls every time, so only a whole run that repeats counts. */
function repeatedRun(key: string | undefined, runs: readonly string[]): string | undefined {
  if (runs.filter((earlier) => earlier === key).length < REPEATS - 1) return undefined;
  return 'Three runs in a row made the same calls, with no change in their results.';
}
