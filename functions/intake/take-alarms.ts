import type { AlarmReading, Alert } from '../../shared/alarms/alert.ts';
import { isNews } from '../../shared/alarms/news.ts';
import { serviceFor } from '../../shared/alarms/route.ts';
import type { Delivery } from '../../shared/contract/routes.ts';
import { startExecution } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import { allFinished, groupBy } from './batches.ts';
import { needsStart } from './open-incident.ts';
import { listMuted, listUnmatched, listUnread } from './passed-over.ts';
import { SeenAlerts } from './seen-alerts.ts';
import { type Taken, takeClearing, tellOfClearing } from './take-clearing.ts';
import { takeFiring } from './take-firing.ts';

/** Takes a payload's alerts. Those of one service go together; services do not wait for each other. */
export async function takeAlarms(runtime: Runtime, reading: AlarmReading): Promise<Delivery> {
  const { source, reason } = reading;
  const heardAt = runtime.now().toISOString();
  const alerts = reading.alerts.map((alert) => ({ heardAt, ...alert }));
  const names = new Set(alerts.map(({ name }) => name));
  const services = new Map([...names].map((name) => [name, serviceFor(runtime.config, { name })?.name ?? null]));
  const serviceOf = ({ name }: Alert) => services.get(name) ?? null;

  const groups = [...groupBy(alerts, serviceOf)].map(async ([service, group]) => {
    if (service !== null) return [...(await takeAlertsOf(runtime, service, group))];
    await listUnmatched(runtime, group);
    return [];
  });
  const taken = new Map((await allFinished(groups)).flat());
  if (reason) await listUnread(runtime, 'unreadable', reason);
  const delivered = alerts.map((alert) => {
    const { name, state, at } = alert;
    const { incident = null, result = 'unmatched' } = taken.get(alert) ?? {};
    return { name, state, at, service: serviceOf(alert), incident, result };
  });
  return { source, alerts: delivered, reason };
}

/** Takes alerts of one service, with a number of calls that does not grow with theirs. */
export async function takeAlertsOf(runtime: Runtime, service: string, alerts: readonly Alert[]) {
  const now = runtime.now();
  const seen = new SeenAlerts(runtime, service);
  // A muted one is not marked as seen, so that the same transition counts once it is no longer muted.
  const isMuted = ({ state, suppressed }: Alert) => state === 'firing' && suppressed !== undefined;
  const heard = alerts.filter((alert) => !isMuted(alert));
  await listMuted(runtime, alerts.filter(isMuted));

  const firing = await takeFiring(runtime, seen, service, newestOfEach(heard.filter(fires), now));
  const cleared = newestOfEach(heard, now).filter((alert) => !fires(alert));
  const clearing = await takeClearing(runtime, seen, service, cleared);
  // Only now, since an incident can end within a second, and would not have seen the rest of the payload.
  for (const board of firing.placed.keys()) if (needsStart(board)) await startExecution(runtime, board.id);

  // Last, so that a redelivery finishes what a crash left.
  for (const [board, placed] of firing.placed) {
    const newest = await seen.mark(placed, board.id);
    // A clearing may have come by while there was no incident to tell.
    const overtaken = placed.flatMap((alert) => {
      const { state = 'firing', at = alert.at, heardAt } = newest.get(alert.key) ?? {};
      return state === 'firing' ? [] : [{ ...alert, state, at, heardAt, reason: undefined }];
    });
    await tellOfClearing(runtime, seen, service, overtaken);
  }

  const taken = new Map([...firing.taken, ...clearing]);
  const incidents = new Map([...taken].map(([{ key }, { incident }]) => [key, incident]));
  const otherwise = (alert: Alert): Taken =>
    isMuted(alert)
      ? { incident: null, result: 'suppressed' }
      : { incident: incidents.get(alert.key) ?? null, result: 'repeat' };
  return new Map(alerts.map((alert) => [alert, taken.get(alert) ?? otherwise(alert)]));
}

const fires = ({ state }: Alert) => state === 'firing';

/** A batch can hold several transitions of one alarm. */
function newestOfEach(alerts: readonly Alert[], now: Date): Alert[] {
  const newest = new Map<string, Alert>();
  for (const alert of alerts) {
    const earlier = newest.get(alert.key);
    // They were all heard at once, so their order in the payload stands for the order of arrival.
    if (isNews(alert, earlier && { state: earlier.state, at: earlier.at }, now)) newest.set(alert.key, alert);
  }
  return [...newest.values()];
}
