import { isRecent } from '../../shared/clock.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { isAbout, keyOf } from '../../shared/resources/resource-name.ts';
import type { Resource } from '../resources/identity.ts';
import type { Runtime } from '../runtime.ts';
import { actionRuns } from '../storage/partitions.ts';
import { definitionOf } from './definition.ts';

const HOUR_MS = 3_600_000;
const MOST_RUNS_AN_HOUR = 3;
/** However old they are, since an undo must know what has run after its action. */
const RUNS_KEPT = 20;

const inLastHour = (now: Date) => (run: { at: string }) => isRecent(run.at, now, HOUR_MS);

/** Oldest first. A run is counted just before its start, so one may not have started. */
export async function runsOn({ control }: Runtime, resource: string) {
  return ((await actionRuns(control).get(keyOf(resource))) ?? []).filter(isAbout(resource));
}

/** Why the action must not be proposed now: it keeps being needed. */
export async function reasonToHoldBack(runtime: Runtime, service: Service, action: string, on: readonly Resource[]) {
  const definition = definitionOf(runtime, service, action);
  for (const { id } of on) {
    const recent = (await runsOn(runtime, id))
      .filter(inLastHour(runtime.now()))
      .filter((run) => run.definition === definition);
    if (recent.length >= MOST_RUNS_AN_HOUR)
      return `${action} has run ${recent.length} times in the last hour on ${id}, so it is not proposed again.`;
  }
  return undefined;
}

export async function countRun(runtime: Runtime, incident: string, on: readonly Resource[], proposal: Proposal) {
  const now = runtime.now();
  // An undo does not count towards its action's limit. It needs none, as each run can be undone only once.
  const definition = proposal.undoes ? `undo ${proposal.definition}` : proposal.definition;
  for (const { id: resource } of on) {
    await actionRuns(runtime.control).update(keyOf(resource), (runs = []) => {
      if (runs.filter(isAbout(resource)).some((run) => run.incident === incident)) return undefined;
      const kept = runs.filter((run, index) => index >= runs.length - RUNS_KEPT || inLastHour(now)(run));
      return [...kept, { incident, resource, definition, at: now.toISOString() }];
    });
  }
}
