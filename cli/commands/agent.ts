import type { Command } from 'commander';
import { type AgentClient, agentClient } from '../../shared/contract/agent-client.ts';
import type { AgentVerdict } from '../../shared/contract/agents.ts';
import { ApiError } from '../../shared/contract/client.ts';
import { InputError } from '../../shared/errors.ts';
import { type Use, withApi } from '../connect/with-api.ts';
import { type Options, optionsOf, whereaboutsOf } from '../options.ts';
import { readRun } from '../read-run.ts';
import { renderAgent, renderAgents, renderVerdict } from '../render/agent.ts';
import { renderBlackboard } from '../render/blackboard.ts';
import { print } from '../terminal.ts';

const PAUSED = 3;
const READS = { reads: true };

export function addAgent(program: Command): void {
  const agent = program.command('agent').description('watch your own agents for loops, growth and bad output');

  agent
    .command('report')
    .description('hold one run against the guards; exits 3 if the agent is paused')
    .argument('<name>')
    .argument('<file>', 'JSON, {toolCalls, tokens, iterations, output}; - for standard input')
    .option('--run-id <id>', 'a name for this run, so that a second report of it is not charged')
    .action(async (name: string, file: string, _own, command: Command) => {
      const options = optionsOf<{ runId?: string }>(command);
      const run = await readRun(file, { deployed: Boolean(options.stack) });
      const runId = options.runId || run.runId;
      const verdict = await withAgents(options, (agents) => agents.report(name, { ...run, runId }));
      conclude(options, verdict, () =>
        renderVerdict(name, verdict, whereaboutsOf(options), 'Its run passed every guard.'),
      );
    });

  agent
    .command('status')
    .description("show an agent's runs and spending; exits 3 if it is paused")
    .argument('<name>')
    .action(async (name: string, _own, command: Command) => {
      const options = optionsOf(command);
      const status = await withAgents(options, (agents) => agents.status(name), READS);
      conclude(options, status, () => renderAgent(status, whereaboutsOf(options)));
    });

  agent
    .command('resume')
    .description('let a paused agent run again')
    .argument('<name>')
    .option('--reset-baseline', 'take its next five runs as its new baseline')
    .action(async (name: string, _own, command: Command) => {
      const options = optionsOf<{ resetBaseline?: boolean }>(command);
      const verdict = await withAgents(options, (agents) => agents.resume(name, options.resetBaseline));
      const note = options.resetBaseline ? 'Its next five runs make its baseline.' : '';
      conclude(options, verdict, () => renderVerdict(name, verdict, whereaboutsOf(options), note));
    });

  agent
    .command('list')
    .description('list the agents, those that need attention first')
    .action(async (_own, command: Command) => {
      const options = optionsOf(command);
      const statuses = await withAgents(options, (agents) => agents.list(), READS);
      print(options, statuses, () => renderAgents(statuses));
    });

  agent
    .command('log')
    .description("print one run's blackboard")
    .argument('<name>')
    .argument('<run>')
    .action(async (name: string, run: string, _own, command: Command) => {
      const options = optionsOf(command);
      const entries = await withAgents(options, (agents) => agents.log(name, run), READS);
      print(options, entries, () => renderBlackboard(entries));
    });
}

/** A name that is not configured is a mistake in the command, like an unknown service's. */
function withAgents<Result>(options: Options, run: (agents: AgentClient) => Promise<Result>, use?: Use) {
  return withApi(options, ({ api }) => run(agentClient(api)), use).catch((error: unknown) => {
    throw error instanceof ApiError && error.status === 404 ? new InputError(error.message) : error;
  });
}

function conclude(options: Options, verdict: AgentVerdict, render: () => string): void {
  print(options, verdict, render);
  if (verdict.paused) process.exitCode = PAUSED;
}
