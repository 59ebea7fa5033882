import { INVESTIGATOR } from '../../shared/config/agents.ts';
import { messageOf } from '../../shared/errors.ts';
import { span } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import { type Agent, agentsOf } from './agents.ts';
import { endLapsedRuns } from './investigator-budget.ts';
import { changeLedger, isAhead, type Ledger } from './ledger.ts';
import { tellOfPause, tellPeople } from './notices.ts';
import { scheduleOf } from './status.ts';

/** For the sweeper: tells people once of each agent that has not reported in time, and of any pause still untold. */
export async function noticeMissedRuns(runtime: Runtime): Promise<void> {
  const checks = agentsOf(runtime.config).map(async (agent) => {
    try {
      const ledger = await changeLedger(runtime, agent.name, (current) => caughtUp(agent, current, runtime.now()));
      await tellOfPause(runtime, agent, ledger);
      await tellOfMissedRun(runtime, agent, ledger);
      await withdrawMissedRun(runtime, agent, ledger);
    } catch (error) {
      runtime.log.error('An agent could not be looked at.', { agent: agent.name, error: messageOf(error) });
    }
  });
  await Promise.all(checks);
}

function caughtUp(agent: Agent, ledger: Ledger, now: Date): Ledger | undefined {
  if (agent.name === INVESTIGATOR) return endLapsedRuns(ledger, now);
  // A job that never starts at all must be missed too, and so must one whose last run is dated in the future.
  const unknown = !ledger.dueFrom || isAhead(ledger.dueFrom, now);
  return agent.every && unknown ? { ...ledger, dueFrom: now.toISOString() } : undefined;
}

async function tellOfMissedRun(runtime: Runtime, agent: Agent, ledger: Ledger): Promise<void> {
  const { dueAt, overdue } = scheduleOf(agent, ledger, runtime.now());
  if (!agent.every || !overdue || ledger.missed) return;
  const last = ledger.runs[0];
  const told = await tellPeople(runtime, agent, {
    urgency: 'page',
    title: `The agent ${agent.name} has missed a run`,
    lines: [
      `It should report every ${span(agent.every)}, and was due at ${dueAt}.`,
      last ? `It last reported at ${last.at}.` : 'It has never reported.',
    ],
  });
  if (!told) return;
  await changeLedger(runtime, agent.name, (current) =>
    current.dueFrom === ledger.dueFrom ? { ...current, missed: true } : undefined,
  );
}

/** A clock that was ahead made the run look missed. While that notice stands, a real miss would not be told. */
async function withdrawMissedRun(runtime: Runtime, agent: Agent, ledger: Ledger): Promise<void> {
  const { dueAt } = scheduleOf(agent, ledger, runtime.now());
  if (!ledger.missed || !dueAt || new Date(dueAt) <= runtime.now()) return;
  const told = await tellPeople(runtime, agent, {
    urgency: 'settled',
    title: `The agent ${agent.name} is no longer overdue`,
    lines: [`The clock or its schedule has changed. Its next run is due at ${dueAt}.`],
  });
  if (told) await changeLedger(runtime, agent.name, (current) => ({ ...current, missed: false }));
}
