import type { Command } from 'commander';
import { findServer } from '../../local/engine/server-file.ts';
import { InputError, Refusal } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { DEFAULT_CONFIG, optionsOf, wholeNumber } from '../options.ts';
import { print, say, terminalLog } from '../terminal.ts';

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('run the console, the API and the engine on loopback')
    .option('--port <number>', 'the port (default: 7420, or a free one)', wholeNumber(0, 65_535))
    .action(async (_own, command: Command) => {
      const options = optionsOf<{ port?: number }>(command);
      if (options.stack)
        throw new InputError('serve runs locally, so it takes no --stack. A stack has its own console.');
      const [{ loadConfig }, { startServer }, { approverWarnings }] = await Promise.all([
        import('../../config-file/load.ts'),
        import('../../local/engine/server.ts'),
        import('../config/approver-warnings.ts'),
      ]);
      const { config } = loadConfig(options.config ?? DEFAULT_CONFIG, process.env);
      const other = await findServer(options.data);
      if (other) throw new Refusal(409, `Another pizarra serve is using ${options.data}, at ${other.url}.`);

      const asked = new Promise<undefined>((resolve) => {
        for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve(undefined));
      });
      const server = await startServer({ config, dataFolder: options.data, port: options.port, log: terminalLog });
      const watching = plural(Object.keys(config.services).length, 'service');
      // The link signs in, so it is shown to a person and kept out of a service's log.
      const link = process.stdout.isTTY
        ? server.consoleLink()
        : `${server.url} (the token is in ${options.data}/server.json)`;
      print(options, { url: server.url }, () => `Pizarra is watching ${watching}.\nConsole: ${link}`);
      for (const warning of approverWarnings(config)) say(warning);

      const failure = await Promise.race([asked, server.engine.broken]);
      await server.stop();
      if (failure) throw failure;
      say('Stopped. Open incidents go on at the next start.');
    });
}
