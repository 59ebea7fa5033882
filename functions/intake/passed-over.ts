import type { Alert } from '../../shared/alarms/alert.ts';
import { dataFaultOf } from '../../shared/alarms/no-data.ts';
import type { Routed } from '../../shared/alarms/route.ts';
import { allFinished, groupBy } from '../../shared/batches.ts';
import { isRecent } from '../../shared/clock.ts';
import { hashOf } from '../../shared/hash.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import type { Partition } from '../storage/control.ts';
import { type CountedAlarm, mutedAlarms, unmatchedAlarms, unreadPayloads } from '../storage/partitions.ts';

// What opens no incident is listed instead, so that no alarm goes without a trace.

const MOST_NAMES_A_PAYLOAD = 50;
const OTHER_NAMES = '(other names, in a large payload)';
const TRANSITIONS_KEPT = 50;
/** The lists show the last week, so an alert that fires for longer is dated again this often. */
const DATED_AGAIN_MS = 86_400_000;

/** Lists the alerts that their sender has firing, and that routing keeps from opening an incident. */
export async function listPassedOver(runtime: Runtime, routes: readonly Routed[]): Promise<void> {
  const unmatched: Alert[] = [];
  const kept: Alert[] = [];
  for (const { alert, service, quiet } of routes) {
    const fault = alert.state === 'insufficient-data' && dataFaultOf(alert);
    if (!fault && alert.state !== 'firing') continue;
    const named = fault && fault !== alert.name ? { ...alert, name: `${alert.name} (${fault})` } : alert;
    if (!service && !alert.suppressed) unmatched.push(named);
    else if (service && (quiet || fault)) kept.push(named);
  }
  await listMuted(runtime, kept);
  for (const alarm of await countByName(runtime, unmatchedAlarms(runtime.control), unmatched)) {
    runtime.log.info('An alarm matches no service.', { alarm });
    runtime.log.count('AlarmsUnmatched');
  }
}

export async function listMuted(runtime: Runtime, alerts: readonly Alert[]): Promise<void> {
  await countByName(runtime, mutedAlarms(runtime.control), alerts);
}

/** A payload was refused, or was not read to its end. One row for each kind keeps the latest reason. */
export async function listUnread(runtime: Runtime, kind: 'too-large' | 'unreadable', why: string): Promise<void> {
  const reason = clip(runtime.redactor.text(why), 1000);
  runtime.log.error('An alarm payload was not taken whole.', { reason });
  const lastAt = runtime.now().toISOString();
  await unreadPayloads(runtime.control).update(kind, (row) => ({ reason, count: (row?.count ?? 0) + 1, lastAt }));
}

async function countByName(runtime: Runtime, list: Partition<CountedAlarm>, alerts: readonly Alert[]) {
  const named = new Set([...new Set(alerts.map(({ name }) => name))].slice(0, MOST_NAMES_A_PAYLOAD));
  const groups = [...groupBy(alerts, ({ name }) => (named.has(name) ? name : OTHER_NAMES))];
  return allFinished(
    groups.map(async ([given, group]) => {
      const name = runtime.redactor.text(given);
      // A crowd counts as one transition, so that a copy of it is recognised too.
      const parts = group.length > TRANSITIONS_KEPT ? [group] : group.map((alert) => [alert]);
      const counts = new Map(
        parts.map((part) => [hashOf(part.flatMap(({ key, at }) => [key, at])).slice(0, 12), part.length]),
      );
      await list.update(hashOf(name), (row) => {
        const fresh = [...counts].filter(([transition]) => !row?.seen.includes(transition));
        if (fresh.length === 0 && row && isRecent(row.lastAt, runtime.now(), DATED_AGAIN_MS)) return undefined;
        const count = fresh.reduce((sum, [, size]) => sum + size, row?.count ?? 0);
        const seen = [...(row?.seen ?? []), ...fresh.map(([transition]) => transition)].slice(-TRANSITIONS_KEPT);
        return { name, count, lastAt: runtime.now().toISOString(), seen };
      });
      return name;
    }),
  );
}
