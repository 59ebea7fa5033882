import type { Command } from 'commander';
import { withApi } from '../connect/with-api.ts';
import { follow, needsPersonOrClosed } from '../follow.ts';
import { optionsOf, whereaboutsOf } from '../options.ts';
import { renderIncident } from '../render/incident.ts';
import { print, say } from '../terminal.ts';

export function addUndo(program: Command): void {
  program
    .command('undo')
    .description("propose the reverse of an incident's action, in a follow-up that needs its own approval")
    .argument('<id>')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf(command);
      const followUp = await withApi(options, async (link) =>
        follow(link, (await link.api.undo(id)).id, needsPersonOrClosed),
      );
      print(options, followUp, () => `\n${renderIncident(followUp, whereaboutsOf(options))}`);
      if (followUp.proposal) return;
      // Only its plan could see that somebody else has changed the resource. It is a refusal like the others.
      say(followUp.ending?.reason ?? 'The undo was not proposed.');
      process.exitCode = 1;
    });
}
