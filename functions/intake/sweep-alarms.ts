import type { Alert } from '../../shared/alarms/alert.ts';
import { serviceFor } from '../../shared/alarms/route.ts';
import { allFinished } from '../../shared/batches.ts';
import { isRecent } from '../../shared/clock.ts';
import { servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { hasRelapsed } from '../probes/alarm-relapse.ts';
import { firingAlarms } from '../probes/alarms.ts';
import type { Runtime } from '../runtime.ts';
import { cleanSince } from './grace.ts';
import { type Seen, SeenAlerts } from './seen-alerts.ts';
import { takeAlarms } from './take-alarms.ts';

/** The local engine sweeps every few seconds, which is far more often than CloudWatch needs asking. */
const LOCAL_EVERY_MS = 5 * 60_000;
const DEADLINE_MS = 60_000;
/** AWS does not promise that an alarm and its event date one transition to the same millisecond. */
const SAME_TRANSITION_MS = 30_000;

const lastSwept = new WeakMap<Runtime, number>();

/** Gives an alarm that is known to fire the time that its event gave, so that it counts as a repeat. */
function asSeen(alert: Alert, seen: Seen): Alert {
  const known = seen.get(alert.key);
  const same = known?.state === 'firing' && isRecent(known.at, new Date(alert.at), SAME_TRANSITION_MS);
  return same ? { ...alert, at: known.at } : alert;
}

/** An alarm that was left in ALARM on clean data cannot fire again, so a new breach stands for that. */
async function takeRelapse(runtime: Runtime, service: Service, alert: Alert, seen: Seen, signal: AbortSignal) {
  const known = seen.get(alert.key);
  if (known?.state !== 'firing' || !known.incident) return;
  const cleanAt = cleanSince(runtime, await runtime.boards.open(known.incident), alert.name);
  const now = runtime.now();
  if (!cleanAt || alert.at > cleanAt || !(await hasRelapsed(alert.name, service, new Date(cleanAt), { now, signal })))
    return;
  const reason = `It has been in ALARM since ${alert.at}. Its data was clean at ${cleanAt}, and breaches again.`;
  await takeAlarms(runtime, { source: 'cloudwatch', alerts: [{ ...alert, at: now.toISOString(), reason }] });
}

/** One chore for each service: to take in its alarms that fire although no event has said so. */
export function firingAlarmChores(runtime: Runtime): (() => Promise<void>)[] {
  const { config, deployment } = runtime;
  const now = runtime.now().getTime();
  if (!deployment.deployed && Math.abs(now - (lastSwept.get(runtime) ?? 0)) < LOCAL_EVERY_MS) return [];
  lastSwept.set(runtime, now);

  let deadline: AbortSignal | undefined;
  return servicesOf(config).map((service) => async () => {
    deadline ??= AbortSignal.timeout(DEADLINE_MS);
    const firing = await firingAlarms({ config, service, deployed: deployment.deployed }, deadline);
    // Several services can match one alarm, and only the one that takes it knows whether it has been seen.
    const own = firing.filter((alert) => serviceFor(config, alert)?.name === service.name);
    const seen = await new SeenAlerts(runtime, service.name).read(own);
    await takeAlarms(runtime, { source: 'cloudwatch', alerts: own.map((alert) => asSeen(alert, seen)) });
    const signal = deadline;
    await allFinished(own.map((alert) => takeRelapse(runtime, service, alert, seen, signal)));
  });
}
