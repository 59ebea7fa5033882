import { isRecent } from '../../shared/clock.ts';
import type { Service } from '../../shared/config/service.ts';
import { isAbout, keyOf } from '../../shared/resources/resource-name.ts';
import type { Runtime } from '../runtime.ts';
import { actionRuns } from '../storage/partitions.ts';
import { definitionOf } from './definition.ts';

const HOUR_MS = 3_600_000;
const MOST_RUNS_AN_HOUR = 3;

const inLastHour = (now: Date) => (run: { at: string }) => isRecent(run.at, now, HOUR_MS);

/** Why the action must not be proposed now: it keeps being needed. */
export async function reasonToHoldBack(runtime: Runtime, service: Service, action: string, resource: string) {
  const runs = (await actionRuns(runtime.control).get(keyOf(resource))) ?? [];
  const definition = definitionOf(runtime, service, action);
  const recent = runs
    .filter(isAbout(resource))
    .filter(inLastHour(runtime.now()))
    .filter((run) => run.definition === definition);
  if (recent.length < MOST_RUNS_AN_HOUR) return undefined;
  return `${action} has run ${recent.length} times in the last hour on ${resource}, so it is not proposed again.`;
}

export async function countRun(
  runtime: Runtime,
  incident: string,
  resource: string,
  definition: string,
): Promise<void> {
  const now = runtime.now();
  await actionRuns(runtime.control).update(keyOf(resource), (runs = []) =>
    runs.some((run) => run.incident === incident)
      ? undefined
      : [...runs.filter(inLastHour(now)), { incident, resource, definition, at: now.toISOString() }],
  );
}
