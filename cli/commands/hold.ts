import type { Command } from 'commander';
import type { ApiClient } from '../../shared/contract/client.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { oneLine } from '../../shared/text.ts';
import { withApi } from '../connect/with-api.ts';
import { type Options, optionsOf } from '../options.ts';
import { print } from '../terminal.ts';

export function addHolds(program: Command): void {
  program
    .command('take-over')
    .description('say that you are handling an incident, so that Pizarra does not act on its resources')
    .argument('<id>')
    .option('--for <duration>', 'how long', '1h')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf<{ for: string }>(command);
      await change(options, (api) => api.takeOver(id, options.for));
    });

  program
    .command('release')
    .description("end a hold on an incident's resources early")
    .argument('<id>')
    .option('--holder <name>', 'whose hold (default: your own)')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf<{ holder?: string }>(command);
      await change(options, (api) => api.release(id, options.holder));
    });
}

async function change(options: Options, request: (api: ApiClient) => Promise<Incident>): Promise<void> {
  const incident = await withApi(options, ({ api }) => request(api));
  const holds = incident.holds.map(({ by, until }) => `${by} holds it until ${until}.`);
  const lines = [incident.ending?.reason, ...(holds.length > 0 ? holds : ['Nobody holds it now.'])];
  const heading = `Incident ${incident.id} on ${incident.service}: ${incident.status}`;
  print(options, incident, () => [heading, ...lines.flatMap((line) => (line ? `  ${oneLine(line)}` : []))].join('\n'));
}
