import { INVESTIGATOR } from '../../shared/config/agents.ts';
import type { AgentVerdict } from '../../shared/contract/agents.ts';
import { resetGuards } from '../../shared/guards/guard-run.ts';
import type { Runtime } from '../runtime.ts';
import { agentNamed } from './agents.ts';
import { changeLedger, type Ledger } from './ledger.ts';
import { tellPeople } from './notices.ts';
import { runBoard } from './run-board.ts';
import { budgetWarnings, verdictOf } from './status.ts';

/** Lifts an agent's pause. With `resetBaseline`, its next five runs make a new baseline. */
export async function resumeAgent(
  runtime: Runtime,
  name: string,
  { by, resetBaseline }: { by: string; resetBaseline: boolean },
): Promise<AgentVerdict> {
  const agent = agentNamed(runtime.config, name);
  let lifted: Ledger['pause'];
  const ledger = await changeLedger(runtime, name, ({ pause, ...rest }) => {
    lifted = pause;
    if (!pause && !resetBaseline) return undefined;
    const memory = resetGuards(rest.memory, { baseline: resetBaseline });
    return pause ? { ...rest, memory, dueFrom: runtime.now().toISOString(), missed: false } : { ...rest, memory };
  });

  const run = lifted?.run ?? (resetBaseline ? ledger.runs[0]?.id : undefined);
  // The investigator's runs are incidents, whose logs are sealed by now.
  if (run && name === INVESTIGATOR) runtime.log.info('The investigator was resumed.', { by, resetBaseline });
  else if (run) await runBoard(runtime, name, run).write('resume', { resumed: { by, resetBaseline } });
  const warnings = budgetWarnings(agent, ledger, runtime.now());
  if (lifted) {
    const lines = [`${by} resumed it${resetBaseline ? ', and reset its baseline' : ''}.`, ...warnings];
    await tellPeople(runtime, agent, { urgency: 'settled', title: `The agent ${name} is resumed`, lines });
  }
  return verdictOf(ledger, warnings);
}
