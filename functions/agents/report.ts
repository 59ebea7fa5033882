import { INVESTIGATOR } from '../../shared/config/agents.ts';
import {
  type AgentVerdict,
  MAX_DEPLOYED_RUN_BYTES,
  MAX_RUN_BYTES,
  type RunSummary,
  type Violation,
} from '../../shared/contract/agents.ts';
import { Refusal } from '../../shared/errors.ts';
import { costOf } from '../../shared/guards/cost.ts';
import { type Guarded, type GuardMemory, type GuardRules, guardRun, NO_MEMORY } from '../../shared/guards/guard-run.ts';
import type { RunReport } from '../../shared/guards/run.ts';
import { size } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import { type Agent, agentNamed } from './agents.ts';
import { charged } from './days.ts';
import { changeLedger, type Ledger, pausedBy, readLedger, withRun } from './ledger.ts';
import { tellOfPause, tellPeople } from './notices.ts';
import { logRun } from './run-board.ts';
import { namesOfRun, newRunName } from './run-names.ts';
import { verdictOf } from './status.ts';

const KEPT_REPORTS = 100;

const TOO_LARGE: Violation = {
  guard: 'budget',
  reason: `Its report was too large to receive, so its calls and output were not judged. The most is ${size(MAX_RUN_BYTES)}, or ${size(MAX_DEPLOYED_RUN_BYTES)} on AWS.`,
};

/**
 * Records one run of one of the user's agents. Any violation pauses it.
 *
 * A run id is charged once. The ledger recognises a recent one, even if two reports arrive at once, and the run's
 * blackboard recognises one of any age. A job acts on `paused`, so a repeated report is told how things stand now.
 */
export async function reportRun(runtime: Runtime, name: string, run: RunReport): Promise<AgentVerdict> {
  const agent = agentNamed(runtime.config, name);
  if (name === INVESTIGATOR) throw new Refusal(403, 'The investigator records its own runs.');
  const summary = summaryOf(runtime, agent, run);
  const { board, differs } = await logRun(runtime, name, summary, run);
  const answerToRepeat = async () =>
    differs ? judgeChangedReport(runtime, agent, summary, run) : verdictOf(await readLedger(runtime, name));
  if (board.state.violations) return answerToRepeat();

  let found: { isNew: boolean; wasMissed?: boolean } = { isNew: false };
  const ledger = await changeLedger(runtime, name, ({ missed, ...earlier }) => {
    found = { isNew: !earlier.reports?.includes(summary.id), wasMissed: missed };
    return found.isNew ? judged(runtime, agent, earlier, summary, run) : undefined;
  });
  const violations = ledger.runs.find(({ id }) => id === summary.id)?.violations ?? [];
  await board.writeIf('guards', (state) => (state.violations ? undefined : { violations }));
  if (!found.isNew) return answerToRepeat();

  if (ledger.pause?.run === summary.id) await tellOfPause(runtime, agent, ledger);
  if (found.wasMissed && !ledger.pause) {
    const title = `The agent ${name} has reported again`;
    await tellPeople(runtime, agent, { urgency: 'settled', title, lines: ['Its run passed every guard.'] });
  }
  return verdictOf(ledger);
}

function summaryOf(runtime: Runtime, { prices }: Agent, run: RunReport): RunSummary {
  const at = runtime.now().toISOString();
  const { tokens, iterations, toolCalls } = run;
  // Nothing was read of such a run, so its id stays free for a smaller report of it.
  const runId = run.tooLarge && tokens === 0 ? undefined : run.runId;
  const names = runId ? namesOfRun(runtime, runId) : { id: newRunName(at) };
  const cost = prices ? costOf(run, prices) : null;
  return { ...names, at, tokens, iterations, toolCalls: toolCalls.length, cost, violations: [] };
}

function judged({ redactor }: Runtime, agent: Agent, earlier: Ledger, summary: RunSummary, run: RunReport): Ledger {
  const now = new Date(summary.at);
  const { memory, violations: found } = guardReport(run, agent, earlier.memory, now);
  const violations = redactor.value(found);
  const reports = summary.runId ? [summary.id, ...(earlier.reports ?? [])].slice(0, KEPT_REPORTS) : earlier.reports;
  const ledger = { ...charged(earlier, run, agent.prices, now), memory, reports, dueFrom: summary.at };
  return withRun(ledger, { ...summary, violations }, violations);
}

/** It is not charged. It is still judged, or a job that gives every run the same id could loop unseen. */
async function judgeChangedReport(runtime: Runtime, agent: Agent, { id, runId }: RunSummary, run: RunReport) {
  const { violations } = guardReport(run, { ...agent, runTokens: undefined, dailyTokens: undefined }, NO_MEMORY);
  const ledger = await changeLedger(runtime, agent.name, (earlier) =>
    violations.length > 0 ? pausedBy(earlier, id, runtime.redactor.value(violations)) : undefined,
  );
  await tellOfPause(runtime, agent, ledger);
  const warning = `The run "${runId}" was reported before with other content, so this report was not charged. Give each run an id of its own.`;
  return verdictOf(ledger, [warning]);
}

function guardReport(run: RunReport, rules: GuardRules, earlier: GuardMemory, now?: Date): Guarded {
  if (!run.tooLarge) return guardRun(run, rules, earlier, now);
  // Its output was left out, so there is none to check or to remember.
  const { violations, memory } = guardRun(run, { ...rules, checks: [] }, earlier, now);
  return { violations: [TOO_LARGE, ...violations], memory: { ...memory, values: earlier.values } };
}
