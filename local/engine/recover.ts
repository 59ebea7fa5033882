import type { Runtime } from '../../functions/runtime.ts';
import { FIRST_ROUND } from '../../shared/incident/rounds.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { DataFolder } from './data-folder.ts';
import { endLostIncidents } from './lost-incidents.ts';
import { keepCopy } from './salvage.ts';

/** Makes the executions and the tables agree again after damage to either, before any execution runs. */
export async function recover(runtime: Runtime, folder: DataFolder, checkpoints: Checkpoints, firstState: string) {
  const damaged = checkpoints.names().filter((name) => !checkpoints.read(name));
  const copies = new Map(damaged.map((name) => [name, keepCopy(folder, checkpoints.pathOf(name))]));
  await endLostIncidents(runtime, checkpoints, folder.loss);

  for (const [incident, copy] of copies) {
    // The end of a lost incident has given it a new checkpoint.
    if (checkpoints.read(incident)) continue;
    // Every step reads what is done from the blackboard, so starting over repeats no action.
    checkpoints.save(incident, { state: firstState, input: { incident, round: FIRST_ROUND } });
    runtime.log.error(
      `The checkpoint of incident ${incident} was damaged, and is kept at ${copy}. The incident goes on from its blackboard.`,
    );
  }
}
