import type { AgentStatus, AgentVerdict } from '../../shared/contract/agents.ts';
import { costOf } from '../../shared/guards/cost.ts';
import { baselineOf } from '../../shared/guards/growth.ts';
import { spentToday } from '../../shared/guards/guard-run.ts';
import type { Runtime } from '../runtime.ts';
import type { Agent } from './agents.ts';
import { isAhead, type Ledger, readLedger } from './ledger.ts';

// A job reports when it ends, and one run takes longer than another.
const GRACE = 0.1;

export function verdictOf({ pause }: Ledger): AgentVerdict {
  return { paused: Boolean(pause), violations: pause?.violations ?? [] };
}

/** A paused agent is not expected to run. */
export function scheduleOf({ every }: Agent, ledger: Ledger, now: Date): Pick<AgentStatus, 'dueAt' | 'overdue'> {
  if (!every || !ledger.dueFrom || ledger.pause) return { dueAt: null, overdue: false };
  const due = (isAhead(ledger.dueFrom, now) ? now.getTime() : Date.parse(ledger.dueFrom)) + every;
  return { dueAt: new Date(due).toISOString(), overdue: now.getTime() > due + every * GRACE };
}

export async function statusOf(runtime: Runtime, agent: Agent): Promise<AgentStatus> {
  const ledger = await readLedger(runtime, agent.name);
  const now = runtime.now();
  const today = spentToday(ledger.memory, now);
  // In the order recorded. By time, a run stamped by a clock that was ahead would pass for the latest.
  const runs = [...ledger.open.map(({ until, ...run }) => run).reverse(), ...ledger.runs];
  return {
    ...verdictOf(ledger),
    name: agent.name,
    description: agent.description ?? null,
    ...scheduleOf(agent, ledger, now),
    baseline: baselineOf(ledger.memory.firstRuns),
    today: {
      tokens: today.tokens,
      budget: agent.dailyTokens ?? null,
      cost: agent.prices ? costOf(today, agent.prices) : null,
    },
    runs,
  };
}
