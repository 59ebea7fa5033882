import type { Alert } from '../../shared/alarms/alert.ts';
import { isNews, isResent, isSameTransition } from '../../shared/alarms/news.ts';
import { allFinished, groupBy } from '../../shared/batches.ts';
import { isRecent } from '../../shared/clock.ts';
import { firstThatFit } from '../../shared/shrink.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import type { Table } from '../storage/insert-only.ts';
import { type SeenAlert, seenAlerts, singleSeenAlerts } from '../storage/partitions.ts';

export type Seen = ReadonlyMap<string, SeenAlert>;

/** A re-send moves `heardAt` on only this often, so that most cost no write. */
const HEARD_AGAIN_MS = 600_000;
/** As long as a dead letter can wait to be delivered again. */
const CLEARED_KEPT_MS = 14 * 86_400_000;
/** DynamoDB takes 400 KB. An alert that is forgotten counts as new again, which errs towards a page. */
const ROW_BYTES = 300_000;

const rowOf = ({ key }: Pick<Alert, 'key'>) => key.charAt(0);

/** The newest transition of each of a service's alarms. They share 16 rows, so thousands take no more calls than a few. */
export class SeenAlerts {
  readonly #runtime: Runtime;
  readonly #rows: ReturnType<typeof seenAlerts>;

  constructor(runtime: Runtime, service: string) {
    this.#runtime = runtime;
    this.#rows = seenAlerts(runtime.control, service);
  }

  /** Holds at least what is known of these alerts. */
  async read(alerts: readonly Pick<Alert, 'key'>[]): Promise<Seen> {
    const [row, ...others] = new Set(alerts.map(rowOf));
    if (row === undefined) return new Map();
    const seen = others.length > 0 ? await this.all() : new Map(Object.entries((await this.#rows.get(row)) ?? {}));
    const unknown = alerts.filter(({ key }) => !seen.has(key));
    return new Map([...(await fromSingleRows(this.#runtime.control, unknown)), ...seen]);
  }

  async all(): Promise<Seen> {
    return new Map((await this.#rows.list()).flatMap((row) => Object.entries(row)));
  }

  /** The alarms that still fire, and that no later incident has taken from this one. */
  async firingIn(incident: string): Promise<[key: string, seen: SeenAlert][]> {
    return [...(await this.all())].filter(([, seen]) => seen.state === 'firing' && seen.incident === incident);
  }

  /** Records each transition unless a newer one is known, and returns the newest. */
  async mark(alerts: readonly Alert[], incident?: string): Promise<Seen> {
    const single = await fromSingleRows(this.#runtime.control, alerts);
    const rows = [...groupBy(alerts, rowOf)].map(([row, group]) =>
      this.#rows.update(row, (known = {}) => {
        const changes = group.flatMap((alert): [string, SeenAlert][] => {
          const before = known[alert.key] ?? single.get(alert.key);
          const after = this.#after(alert, before, incident) ?? before;
          return after && after !== known[alert.key] ? [[alert.key, after]] : [];
        });
        return changes.length > 0 ? this.#pruned({ ...known, ...Object.fromEntries(changes) }) : undefined;
      }),
    );
    return new Map((await allFinished(rows)).flatMap((row) => Object.entries(row ?? {})));
  }

  /** Makes those of an incident's alarms that `isLost` picks count as new again. */
  async forget(incident: string, isLost: (key: string) => boolean): Promise<void> {
    const goes = ([key, seen]: [string, SeenAlert]) => seen.incident === incident && isLost(key);
    for (const row of (await this.#rows.all()).keys()) {
      await this.#rows.update(row, (known = {}) =>
        Object.fromEntries(Object.entries(known).filter((one) => !goes(one))),
      );
    }
    const single = singleSeenAlerts(this.#runtime.control);
    for (const [key] of [...(await single.all())].filter(goes)) await single.delete(key);
  }

  #after(alert: Alert, known: SeenAlert | undefined, incident: string | undefined): SeenAlert | undefined {
    const { state, at, heardAt, source } = alert;
    if (!known || isNews(alert, known, this.#runtime.now()) || (incident && outlives(alert, known))) {
      const name = state === 'firing' ? clip(this.#runtime.redactor.text(alert.name), 100) : undefined;
      return { state, at, heardAt, source, name, incident: incident ?? known?.incident };
    }
    return isHeardAgain(alert, known) ? { ...known, heardAt } : undefined;
  }

  #pruned(row: Record<string, SeenAlert>): Record<string, SeenAlert> {
    const now = this.#runtime.now();
    const rank = ({ state, heardAt = '' }: SeenAlert) => `${Number(state === 'firing')}${heardAt}`;
    const ranked = Object.entries(row)
      .filter(([, { state, heardAt }]) => state === 'firing' || !heardAt || isRecent(heardAt, now, CLEARED_KEPT_MS))
      .sort(([, a], [, b]) => (rank(a) < rank(b) ? 1 : -1));
    return Object.fromEntries(firstThatFit(ranked, ROW_BYTES));
  }
}

/** The alert is being moved on from the incident that it outlived, and nobody else has done so. */
export function outlives(alert: Alert, known: SeenAlert | undefined): boolean {
  return alert.outlived !== undefined && known?.state === 'firing' && known.incident === alert.outlived;
}

export function isHeardAgain(alert: Alert, known: SeenAlert): boolean {
  const quietMs = Date.parse(alert.heardAt ?? '') - Date.parse(known.heardAt ?? known.at);
  return isResent(alert) && alert.state === 'firing' && isSameTransition(alert, known) && quietMs > HEARD_AGAIN_MS;
}

const hasSingleRows = new WeakMap<Table, boolean>();

/** Version 0.1 kept a row for each alert. Those are still read, and never written. */
async function fromSingleRows(control: Table, alerts: readonly Pick<Alert, 'key'>[]): Promise<Seen> {
  const keys = alerts.map(({ key }) => key).sort();
  const [first, last] = [keys[0], keys.at(-1)];
  if (!first || !last) return new Map();
  const rows = singleSeenAlerts(control);
  if (!hasSingleRows.has(control)) hasSingleRows.set(control, (await rows.list({ limit: 1 })).length > 0);
  return hasSingleRows.get(control) ? rows.between(first, last) : new Map();
}
