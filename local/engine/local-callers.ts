import { userInfo } from 'node:os';
import type { Caller } from '../../functions/api/caller.ts';
import { listedAs } from '../../functions/approvers/people.ts';
import type { Config } from '../../shared/config/config.ts';

/** Whoever can read the data folder, and so the token in it. */
export function machineUser(config: Pick<Config, 'people'> = {}): Caller {
  let name: string;
  try {
    name = userInfo().username;
  } catch {
    // A container can run under an id that has no name.
    name = `uid ${process.getuid?.()}`;
  }
  return {
    name,
    may: new Set(['read', 'decide', 'alarm', 'report']),
    via: 'local',
    ...listedAs(config, 'local', name),
  };
}
