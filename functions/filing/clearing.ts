import type { IncidentLog } from '../../shared/incident/board.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { SeenAlerts } from '../intake/seen-alerts.ts';
import type { Runtime } from '../runtime.ts';

/** The alarms that had not cleared when the incident ended. Intake writes no alert after that. */
export const unclearedIn = (log: IncidentLog) => log.all('alert').filter(({ state }) => state !== 'resolved');

/** When the last of them cleared, if all have. An alarm that has only lost its data has not. */
export async function clearedAt(runtime: Runtime, log: IncidentLog): Promise<string | undefined> {
  const { ending, cleared } = log.state;
  const uncleared = unclearedIn(log);
  if (cleared || !ending || uncleared.length === 0) return cleared?.at;

  const { service, at: openedAt } = openingOf(log);
  const store = new SeenAlerts(runtime, service);
  const all = await store.all();
  const listed = uncleared.filter(({ summary }) => !summary);
  const seen = listed.every(({ key }) => all.has(key)) ? all : await store.read(listed);
  const unlisted = [...all].filter(([key, { incident }]) => incident === log.id && !log.state[`alert:${key}`]);
  const latest = [...listed.map(({ key }) => seen.get(key)), ...unlisted.map(([, one]) => one)];
  // Grafana resolves a rule's alert when the rule loses its data, and reports the loss as another alert.
  const lostData = [...all.values()].some(
    ({ source, state, heardAt = '' }) => source === 'grafana' && state === 'insufficient-data' && heardAt >= openedAt,
  );
  if (lostData || latest.some((one) => one?.state !== 'resolved')) return undefined;
  return latest
    .flatMap((one) => one?.at ?? [])
    .sort()
    .at(-1);
}
