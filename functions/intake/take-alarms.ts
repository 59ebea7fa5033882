import type { AlarmReading, Alert } from '../../shared/alarms/alert.ts';
import { isNews } from '../../shared/alarms/news.ts';
import { deliveryOf, type Routed, routeAlerts } from '../../shared/alarms/route.ts';
import { allFinished, groupBy } from '../../shared/batches.ts';
import type { Delivery } from '../../shared/contract/routes.ts';
import { startExecution } from '../executions.ts';
import type { Runtime } from '../runtime.ts';
import { markPlaced } from './mark-placed.ts';
import { needsStart } from './open-incident.ts';
import { listMuted, listPassedOver, listUnread } from './passed-over.ts';
import { SeenAlerts } from './seen-alerts.ts';
import { type Taken, takeClearing } from './take-clearing.ts';
import { takeFiring } from './take-firing.ts';

/** Takes a payload's alerts. Those of one service go together; services do not wait for each other. */
export async function takeAlarms(runtime: Runtime, reading: AlarmReading): Promise<Delivery> {
  const { source, reason } = reading;
  const heardAt = runtime.now().toISOString();
  const routes = routeAlerts(runtime.config, reading).map((one) => ({ ...one, alert: { heardAt, ...one.alert } }));
  // A clearing is always taken, as its alarm may have opened an incident before it came to be ignored.
  const takerOf = ({ alert, service, quiet }: Routed) => (quiet && fires(alert) ? undefined : service?.name);

  const groups = [...groupBy(routes, takerOf)].map(async ([service, group]) => {
    const alerts = group.map(({ alert }) => alert);
    const taken = service === undefined ? [] : [...(await takeAlertsOf(runtime, service, alerts))];
    await listPassedOver(runtime, group);
    return taken;
  });
  const taken = new Map((await allFinished(groups)).flat());
  if (reason) await listUnread(runtime, 'unreadable', reason);
  const delivered = routes.map((route) => ({
    result: 'unmatched' as const,
    ...deliveryOf(route),
    ...taken.get(route.alert),
  }));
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
  for (const [board, placed] of firing.placed) await markPlaced(runtime, seen, board, placed);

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
