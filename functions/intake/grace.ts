import type { Alert } from '../../shared/alarms/alert.ts';
import { isRecent } from '../../shared/clock.ts';
import { findService } from '../../shared/config/config.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { overruledAt } from '../../shared/incident/alarm-readings.ts';
import { SUMMARY_KEY } from '../../shared/incident/alerts.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { lastNotice, pagedAlerts } from '../../shared/incident/told.ts';
import { holdOf, onlyObserves } from '../../shared/incident/urgency.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { readsAlarms } from '../probes/watched-alarms.ts';
import { holdIsOver } from '../resources/holds.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { SeenAlerts } from './seen-alerts.ts';

/** The time that an ended incident's alarms have to clear, after which each needs an incident of its own. */
export interface Grace {
  isOverFor(alert: Pick<Alert, 'key' | 'name'>): boolean;
}

/** Since when the sweeper goes by an alarm's data and not by its state: the incident ended well with it still in ALARM. */
export function cleanSince({ config, deployment }: Runtime, board: Board, alarm: string): string | undefined {
  const { opened, ending } = board.state;
  const service = opened && findService(config, opened.service);
  const isRead = service && readsAlarms({ config, service, deployed: deployment.deployed });
  return isRead && ending && isHealthy(ending.status) ? overruledAt(board, alarm) : undefined;
}

/** Nothing while the incident is open, or if its alarms are all a person's to deal with. */
export async function graceOf(runtime: Runtime, board: Board): Promise<Grace | undefined> {
  const { opened, ending } = board.state;
  // Its blackboard has been lost, so nobody has the alarm.
  if (!opened) return { isOverFor: () => true };
  if (!ending) return undefined;
  const within = findService(runtime.config, opened.service)?.verify.within ?? 0;
  const windows = new Map(ofKind(board.all('evidence'), 'alarm').map(({ data }) => [data.name, data.windowSeconds]));
  const clearing = new Map(board.all('alert').map(({ name, clearsWithinSeconds = 0 }) => [name, clearsWithinSeconds]));
  const hadTime = (since: string, name: string) =>
    !isRecent(since, runtime.now(), Math.max(within, 1000 * Math.max(windows.get(name) ?? 0, clearing.get(name) ?? 0)));
  if (isHealthy(ending.status))
    return { isOverFor: ({ name }) => !cleanSince(runtime, board, name) && hadTime(ending.at, name) };

  // Nobody was paged for its end, so an alarm that its follow-up did not get must find an incident.
  if (board.state.next) return { isOverFor: () => true };

  const hold = holdOf(board.state);
  if (hold) {
    const over = await holdIsOver(runtime, board, hold, within);
    return { isOverFor: () => over };
  }

  // The service has left observe mode since, and nobody has been paged for these alarms.
  if (lastNotice(board)?.urgency === 'info' && !onlyObserves(runtime.config, opened.service))
    return { isOverFor: () => true };

  // A person was paged, perhaps for another alarm or another service. Once that has cleared they will take the outage
  // to be over, so an alarm that the page did not name has then outlived their fix.
  const teller = await runtime.boards.open(lastNotice(board)?.through ?? board.id);
  const paged = pagedAlerts(teller);
  const named = teller.id === board.id ? paged : [];
  const wasNamed = ({ key, name }: Pick<Alert, 'key' | 'name'>) =>
    named.some((one) => one.name === name || one.key === (board.state[`alert:${key}`] ? key : SUMMARY_KEY));
  if (paged.length === 0 || board.all('alert').every(wasNamed)) return undefined;
  const seen = await new SeenAlerts(runtime, openingOf(teller).service).read(paged);
  const latest = paged.flatMap(({ key }) => seen.get(key) ?? []);
  const times = [ending.at, ...latest.map(({ at, heardAt }) => heardAt ?? at)];
  const cleared = latest.every(({ state }) => state !== 'firing');
  return { isOverFor: (alert) => cleared && !wasNamed(alert) && times.every((at) => hadTime(at, alert.name)) };
}
