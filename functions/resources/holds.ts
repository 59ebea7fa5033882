import { isRecent } from '../../shared/clock.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { type Hold, isHealthy } from '../../shared/incident/records.ts';
import { isAbout, keyOf } from '../../shared/resources/resource-name.ts';
import type { Runtime } from '../runtime.ts';
import { holds, type StoredHold } from '../storage/partitions.ts';
import type { Resource } from './identity.ts';
import { resourcesOf } from './of-incident.ts';

/** By its times alone, since the blackboard may have its holder's name redacted. */
export const isSameHold = (a: Hold, b: Hold): boolean => a.at === b.at && a.until === b.until;

const isCopy = (a: Hold, b: Hold) => a.by === b.by && isSameHold(a, b);

const hasTimeLeft = (hold: Hold, now: Date) => now < new Date(hold.until);

/** A hold from a clock that was far ahead still stops every action, but it is no reason to page nobody. */
export function isBelievable({ at, until }: Hold, now: Date): boolean {
  return at === undefined || isRecent(at, now, Date.parse(until) - Date.parse(at));
}

const namesOf = (resources: readonly Resource[]) => [...new Set(resources.flatMap(({ names }) => names))];

async function stored(runtime: Runtime, resources: readonly Resource[]): Promise<StoredHold[]> {
  const { control } = runtime;
  const rows = namesOf(resources).map(async (name) => (await holds(control).get(keyOf(name)))?.filter(isAbout(name)));
  const all = (await Promise.all(rows)).flatMap((row) => row ?? []);
  return Promise.all(all.map((hold) => releasedIfUnfinished(runtime, hold)));
}

/** A take-over that was cut off cannot be finished once its incident has ended well, so its hold ends then too. */
async function releasedIfUnfinished(runtime: Runtime, hold: StoredHold): Promise<StoredHold> {
  if (!hold.incident || hold.releasedAt || !hasTimeLeft(hold, runtime.now())) return hold;
  const { ending, takenOver } = (await runtime.boards.open(hold.incident)).state;
  return ending && isHealthy(ending.status) && !takenOver ? { ...hold, releasedAt: ending.at } : hold;
}

/** Who is handling any of these now, the longest hold first. */
export async function holdsOn(runtime: Runtime, resources: readonly Resource[]): Promise<Hold[]> {
  return (await storedHoldsOn(runtime, resources)).map(({ by, until, at }) => ({ by, until, at }));
}

/** The same, with the incident in which each was placed. */
export async function storedHoldsOn(runtime: Runtime, resources: readonly Resource[]): Promise<StoredHold[]> {
  const now = runtime.now();
  return (await stored(runtime, resources))
    .filter((hold) => !hold.releasedAt && hasTimeLeft(hold, now))
    .filter((hold, index, all) => all.findIndex((other) => isCopy(other, hold)) === index)
    .sort((a, b) => b.until.localeCompare(a.until));
}

/** Adds a hold beside the others, so that none is cut short. */
export async function placeHold(runtime: Runtime, resources: readonly Resource[], hold: StoredHold): Promise<void> {
  for (const resource of new Set(resources.map(({ id }) => id))) {
    await holds(runtime.control).update(keyOf(resource), (all = []) => {
      if (all.some((other) => other.resource === resource && isCopy(other, hold))) return undefined;
      return [...all.filter((other) => hasTimeLeft(other, runtime.now())), { ...hold, resource }];
    });
  }
}

/** Ends these holds on every resource that has them, as one take-over holds several. */
export async function releaseHolds(runtime: Runtime, released: readonly Hold[]): Promise<void> {
  const releasedAt = runtime.now().toISOString();
  const isEnding = (hold: StoredHold) => !hold.releasedAt && released.some((one) => isCopy(one, hold));
  for (const [key, row] of await holds(runtime.control).all()) {
    if (!row.some(isEnding)) continue;
    await holds(runtime.control).update(key, (all) =>
      all?.map((hold) => (isEnding(hold) ? { ...hold, releasedAt } : hold)),
    );
  }
}

/** A person who releases a hold has often just mended the fault, so its alarms get `clearMs` more to clear. */
export async function holdIsOver(runtime: Runtime, log: IncidentLog, hold: Hold, clearMs: number): Promise<boolean> {
  const now = runtime.now();
  if (!hasTimeLeft(hold, now) || !isBelievable(hold, now)) return true;
  const copies = (await stored(runtime, resourcesOf(runtime, log))).filter((other) => isSameHold(other, hold));
  return (
    copies.length > 0 &&
    copies.every(({ releasedAt }) => releasedAt !== undefined && !isRecent(releasedAt, now, clearMs))
  );
}
