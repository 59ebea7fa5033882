import { type Definition, tasksIn } from './definition.ts';

/** Not zero, so that a workflow which polls a slow action leaves it the processor. */
const MOMENT_MS = 20;

/**
 * The interpreter's settings that cut every Wait state and every pause before a retry to a moment.
 *
 * The clock is left alone, so it still agrees with the logs, alarms and processes that a test makes. No step needs it
 * to move: verification counts each round as having taken its pause, an action's timeout runs on real time however often
 * it is polled, and a retry's pause is random from zero up on AWS too. The wait for approval is a task, and stays whole.
 */
export function withoutWaits(definition: Definition) {
  const waits = Object.keys(definition.States).filter((name) => definition.States[name]?.Type === 'Wait');
  const briefly = (names: string[]) => Object.fromEntries(names.map((name) => [name, MOMENT_MS]));
  return {
    waitTimeOverrides: briefly(waits),
    retryIntervalOverrides: briefly(tasksIn(definition).map(({ name }) => name)),
  };
}
