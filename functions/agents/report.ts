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
import { fingerprint } from '../../shared/guards/fingerprint.ts';
import { guardRun } from '../../shared/guards/guard-run.ts';
import type { RunReport } from '../../shared/guards/run.ts';
import { clip, size } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import { type Agent, agentNamed } from './agents.ts';
import { charged } from './days.ts';
import { changeLedger, type Ledger, readLedger, withRun } from './ledger.ts';
import { tellOfPause, tellPeople } from './notices.ts';
import { logRun } from './run-board.ts';
import { verdictOf } from './status.ts';

const KEPT_REPORTS = 100;
const LONGEST_SHOWN_ID = 200;

const TOO_LARGE: Violation = {
  guard: 'budget',
  reason: `Its report was too large to receive, so its calls and output were not judged. The most is ${size(MAX_RUN_BYTES)}, or ${size(MAX_DEPLOYED_RUN_BYTES)} on AWS.`,
};

/**
 * Records one run of one of the user's agents. Any violation pauses it.
 *
 * A report with the run id and the content of an earlier one changes nothing. The ledger recognises a recent one, even
 * if both arrive at once, and the run's blackboard recognises one of any age.
 */
export async function reportRun(runtime: Runtime, name: string, run: RunReport): Promise<AgentVerdict> {
  const agent = agentNamed(runtime.config, name);
  if (name === INVESTIGATOR) throw new Refusal(403, 'The investigator records its own runs.');
  const now = runtime.now();
  const summary = summaryOf(runtime, agent, run, now);
  const board = await logRun(runtime, name, summary, run);
  if (board.state.violations) return answerTo(summary, await readLedger(runtime, name));

  let found: { isNew: boolean; wasMissed?: boolean } = { isNew: false };
  const ledger = await changeLedger(runtime, name, ({ missed, ...earlier }) => {
    found = { isNew: !earlier.reports?.includes(summary.id), wasMissed: missed };
    return found.isNew ? judged(runtime, agent, earlier, summary, run) : undefined;
  });
  const violations = ledger.runs.find(({ id }) => id === summary.id)?.violations ?? [];
  await board.writeIf('guards', (state) => (state.violations ? undefined : { violations }));

  if (found.isNew && ledger.pause?.run === summary.id) await tellOfPause(runtime, agent, ledger);
  if (found.isNew && found.wasMissed && !ledger.pause) {
    const title = `The agent ${name} has reported again`;
    await tellPeople(runtime, agent, { urgency: 'settled', title, lines: ['Its run passed every guard.'] });
  }
  return answerTo(summary, ledger);
}

function summaryOf({ redactor }: Runtime, { prices }: Agent, run: RunReport, now: Date): RunSummary {
  const at = now.toISOString();
  const { tokens, outputTokens = 0, iterations, toolCalls, output } = run;
  const runId = run.runId && clip(redactor.text(run.runId.slice(0, 10 * LONGEST_SHOWN_ID)), LONGEST_SHOWN_ID);
  // With a run id, the same report always gets the same id, and other content gets another.
  const id = runId
    ? `${
        runId
          .replace(/[^\w-]+/g, '-')
          .replace(/^-+/, '')
          .slice(0, 40) || 'run'
      }-${fingerprint([run.runId, tokens, outputTokens, iterations, toolCalls, output])}`
    : `${at.slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${crypto.randomUUID().slice(0, 8)}`;
  const cost = prices ? costOf(run, prices) : null;
  return { id, runId, at, tokens, iterations, toolCalls: toolCalls.length, cost, violations: [] };
}

function judged({ redactor }: Runtime, agent: Agent, earlier: Ledger, summary: RunSummary, run: RunReport): Ledger {
  const now = new Date(summary.at);
  const guarded = guardRun(run, run.tooLarge ? { ...agent, checks: [] } : agent, earlier.memory, now);
  const violations = redactor.value(run.tooLarge ? [TOO_LARGE, ...guarded.violations] : guarded.violations);
  const memory = run.tooLarge ? { ...guarded.memory, values: earlier.memory.values } : guarded.memory;
  const reports = summary.runId ? [summary.id, ...(earlier.reports ?? [])].slice(0, KEPT_REPORTS) : earlier.reports;
  const ledger = { ...charged(earlier, run, agent.prices, now), memory, reports, dueFrom: summary.at };
  return withRun(ledger, { ...summary, violations }, violations);
}

/** A job acts on `paused`, so even a repeated report is told how things stand now. */
function answerTo({ id, runId }: RunSummary, ledger: Ledger): AgentVerdict {
  const place = ledger.runs.findIndex((run) => run.id === id);
  const isReused = runId && place >= 0 && ledger.runs.slice(place + 1).some((run) => run.runId === runId);
  const warning = `The run id "${runId}" was used before with other content, so this was charged as another run.`;
  return verdictOf(ledger, isReused ? [warning] : []);
}
