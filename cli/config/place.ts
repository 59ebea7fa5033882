import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { DEFAULT_CONFIG, optionsOf } from '../options.ts';

const IGNORE_THE_FILE = ['demo', 'init'];
// `synth` is offline, and `deploy` cannot do without the account, so it asks for itself.
const OWN_ACCOUNT_CHECK = ['synth', 'deploy'];
// The others reach AWS only with --stack.
const READ_AWS = ['discover', 'backtest', 'check', 'serve', 'alarm', 'investigate', 'undo', 'approve', 'add-approver'];

/** Before a command runs: takes the file's Region unless `--region` is given, and holds the credentials to its account. */
export async function followFile(command: Command): Promise<void> {
  const { config: path = DEFAULT_CONFIG, region: given, stack } = optionsOf(command);
  const name = command.name();
  if (IGNORE_THE_FILE.includes(name) || !isFile(path)) return;

  const { placeInFile } = await import('../../config-file/place.ts');
  const { region, account } = placeInFile(path, process.env);
  // Every AWS client takes its Region from the environment.
  if (region && !given) process.env.AWS_REGION = region;
  if (!account || OWN_ACCOUNT_CHECK.includes(name) || !(stack || READ_AWS.includes(name))) return;

  const { findCaller, refuseOtherAccount } = await import('../connect/caller.ts');
  // A file for AWS may be tried with no credentials at all. A call that needs them will say so.
  const caller = await findCaller().catch(() => undefined);
  if (caller) refuseOtherAccount(caller, account, path);
}

/** A pipe, as in `--config <(...)`, can be read only once, and that is left to the command. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
