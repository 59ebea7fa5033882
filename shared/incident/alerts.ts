import type { Alert } from '../alarms/alert.ts';
import { isNews } from '../alarms/news.ts';
import { bytesOf } from '../evidence/fit.ts';
import { hashOf } from '../hash.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { clip, plural } from '../text.ts';
import { type IncidentLog, type IncidentState, member } from './board.ts';

/** The key of the one alert that stands for all those that an incident does not list. */
export const SUMMARY_KEY = 'more';

const MOST_LISTED = 50;
/** Past that, only an alert with a new name is listed, so that a crowd of one alarm hides no other. */
const MOST_WITH_NEW_NAMES = 100;
const MOST_NAMES_SUMMARISED = 10;
// One write takes 32 KB, and this leaves room for the opening and the summary.
const BYTES_A_WRITE = 24_000;
const ENTRY_BYTES = 200;

interface Writing {
  readonly now: () => Date;
  readonly redactor: Redactor;
}

interface AlertWrite {
  readonly fields: IncidentState;
  /** The keys of the alerts that the fields record. */
  readonly written: ReadonlySet<string>;
  /** Changes to listed alerts that need a further write. */
  readonly left: readonly Alert[];
}

/** What one write adds to the log of these alerts. A firing one that is not listed goes into the summary. */
export function alertWrite(log: IncidentLog, alerts: readonly Alert[], { now: clock, redactor }: Writing): AlertWrite {
  const now = clock();
  const listed = log.all('alert');
  const names = new Set(listed.map(({ name }) => name));
  const news = alerts.filter((alert) => isNews(alert, log.state[`alert:${alert.key}`], now));
  const taken: Alert[] = [];
  const left: Alert[] = [];
  const unlisted: Alert[] = [];
  let count = listed.length;
  let room = BYTES_A_WRITE;

  for (const alert of newNamesFirst(news)) {
    const isListed = log.state[`alert:${alert.key}`] !== undefined;
    if (!isListed && alert.state !== 'firing') continue;
    const hasPlace = isListed || count < (names.has(alert.name) ? MOST_LISTED : MOST_WITH_NEW_NAMES);
    // Redaction can make it longer. One alert alone always fits.
    if (hasPlace && room >= 0 && news.length > 1) room -= bytesOf(redactor.value(alert)) + ENTRY_BYTES;
    if (!hasPlace || (room < 0 && taken.length > 0)) {
      (isListed ? left : unlisted).push(alert);
      continue;
    }
    taken.push(alert);
    names.add(alert.name);
    if (!isListed) count++;
  }
  const summary = summarise(log.state[`alert:${SUMMARY_KEY}`], unlisted, now);
  const fields = [...taken, ...(summary ? [summary] : [])].map((alert) => member('alert', alert.key, alert));
  const written = new Set([...taken, ...(summary ? unlisted : [])].map(({ key }) => key));
  return { fields: Object.assign({}, ...fields), written, left };
}

function newNamesFirst(alerts: readonly Alert[]): Alert[] {
  const firstOfName = new Map(alerts.toReversed().map((alert) => [alert.name, alert]));
  const isFirst = (alert: Alert) => firstOfName.get(alert.name) === alert;
  return [...alerts.filter(isFirst), ...alerts.filter((alert) => !isFirst(alert))];
}

function summarise(earlier: Alert | undefined, alerts: readonly Alert[], now: Date): Alert | undefined {
  const [first] = alerts;
  if (!first) return undefined;
  const batch = hashOf(alerts.map(({ key, at }) => key + at)).slice(0, 12);
  const firing = earlier?.state === 'firing' ? earlier.summary : undefined;
  if (firing?.batch === batch) return undefined;

  const counts = new Map(firing?.names.map(({ name, count }) => [name, count]));
  for (const name of alerts.map((alert) => clip(alert.name, 60))) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_NAMES_SUMMARISED)
    .map(([name, count]) => ({ name, count }));
  const count = (firing?.count ?? 0) + alerts.length;
  const others = count - names.reduce((sum, one) => sum + one.count, 0);
  const parts = names.map((one) => `${one.name} (${one.count.toLocaleString('en-US')})`);
  return {
    key: SUMMARY_KEY,
    source: first.source,
    name: plural(count, 'more alert'),
    state: 'firing',
    at: now.toISOString(),
    reason: [...parts, ...(others > 0 ? [plural(others, 'other')] : [])].join(', '),
    summary: { count, names, batch },
  };
}

/** The names of an incident's alarms, with the commonest of those in its summary. */
export function alarmNames(log: IncidentLog): string[] {
  return [...new Set(log.all('alert').flatMap(({ name, summary }) => summary?.names.map((one) => one.name) ?? name))];
}
