import { lastDates } from '../../shared/agents/spending.ts';
import { INVESTIGATOR } from '../../shared/config/agents.ts';
import type { AgentStatus, AgentVerdict, RunSummary } from '../../shared/contract/agents.ts';
import { spentToday } from '../../shared/guards/daily-tokens.ts';
import { baselineOf } from '../../shared/guards/growth.ts';
import { whole } from '../../shared/text.ts';
import type { Agent } from './agents.ts';
import { daysOf } from './days.ts';
import { isAhead, type Ledger } from './ledger.ts';

// A job reports when it ends, and one run takes longer than another.
const GRACE = 0.1;

export function verdictOf({ pause }: Ledger, warnings: string[] = []): AgentVerdict {
  return { paused: Boolean(pause), violations: pause?.violations ?? [], ...(warnings.length > 0 && { warnings }) };
}

/** A paused agent is not expected to run. */
export function scheduleOf({ every }: Agent, ledger: Ledger, now: Date): Pick<AgentStatus, 'dueAt' | 'overdue'> {
  if (!every || !ledger.dueFrom || ledger.pause) return { dueAt: null, overdue: false };
  const due = (isAhead(ledger.dueFrom, now) ? now.getTime() : Date.parse(ledger.dueFrom)) + every;
  return { dueAt: new Date(due).toISOString(), overdue: now.getTime() > due + every * GRACE };
}

/** Says so if today's budget has no room for another run like the last. */
export function budgetWarnings({ name, dailyTokens }: Agent, ledger: Ledger, now: Date): string[] {
  const { tokens } = spentToday(ledger.memory, now);
  if (!dailyTokens || tokens === 0) return [];
  const isSpent = tokens >= dailyTokens;
  if (!isSpent && tokens + (ledger.runs[0]?.tokens ?? 0) <= dailyTokens) return [];
  const next = isSpent ? 'its next run' : 'another run like its last';
  const outcome =
    name === INVESTIGATOR ? 'will be stopped' : `will pause it${ledger.runs[0]?.violations.length ? ' again' : ''}`;
  return [
    `It has used ${whole(tokens)} tokens of its daily budget of ${whole(dailyTokens)}, so ${next} ${outcome}. Wait until 00:00 UTC, or raise dailyTokens.`,
  ];
}

export function statusOf(agent: Agent, ledger: Ledger, now: Date): AgentStatus {
  const { date, tokens } = spentToday(ledger.memory, now);
  const spent = daysOf(ledger, agent.prices);
  const days = lastDates(date).flatMap((wanted) => spent.find((day) => day.date === wanted && day.tokens > 0) ?? []);
  const ended = agent.name === INVESTIGATOR ? ledger.runs.map(withFailure) : ledger.runs;
  // In the order recorded. By time, a run stamped by a clock that was ahead would pass for the latest.
  const runs = [...ledger.open.map(({ until, ...run }) => run).reverse(), ...ended];
  return {
    ...verdictOf(ledger, budgetWarnings(agent, ledger, now)),
    name: agent.name,
    description: agent.description ?? null,
    ...scheduleOf(agent, ledger, now),
    baseline: baselineOf(ledger.memory.firstRuns),
    // A run that never asked the model, such as one that was over budget, says nothing of it.
    failing: runs.find((run) => run.failure || run.iterations > 0)?.failure ?? null,
    date,
    today: {
      tokens,
      budget: agent.dailyTokens ?? null,
      cost: days.find((day) => day.date === date)?.cost ?? (agent.prices ? 0 : null),
    },
    days,
    runs,
  };
}

/** A run that crashed, or that the first release stored, does not say why it had no answer. */
function withFailure(run: RunSummary): RunSummary {
  const isUnexplained = run.iterations === 0 && run.violations.length === 0 && !run.failure;
  return isUnexplained ? { ...run, failure: 'The model gave no answer.' } : run;
}
