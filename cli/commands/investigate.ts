import type { Command } from 'commander';
import { withApi } from '../connect/with-api.ts';
import { followChain, setExitStatus } from '../follow.ts';
import { optionsOf, whereaboutsOf } from '../options.ts';
import { renderIncident } from '../render/incident.ts';
import { renderTrace } from '../render/trace.ts';
import { parseSince } from '../since.ts';
import { print } from '../terminal.ts';

export function addInvestigate(program: Command): void {
  program
    .command('investigate')
    .description('open an incident by hand, and wait for a proposal or the end')
    .argument('<service>')
    .option('--since <time>', 'when the trouble began: 2026-03-01T02:30Z, or 45m for that long ago', parseSince)
    .option('--ask <text>', 'a question for the model')
    .option('--action <name>', "propose this one of the service's actions, whatever the runbook says")
    .action(async (service: string, _own, command: Command) => {
      const options = optionsOf<{ since?: string; ask?: string; action?: string }>(command);
      const incident = await withApi(options, async (link) => {
        const { since, ask: question, action } = options;
        const { id } = await link.api.investigate({ service, since, question, action });
        return followChain(link, id);
      });
      print(
        options,
        incident,
        () =>
          `\n${[renderTrace(incident), renderIncident(incident, whereaboutsOf(options))].filter(Boolean).join('\n\n')}`,
      );
      setExitStatus(incident);
    });
}
