import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../../shared/errors.ts';
import { type DatabaseData, isHoldingUp } from '../../shared/evidence/database.ts';
import { shortened } from '../database/chains.ts';
import type { Sight } from '../database/observe.ts';
import { readLocks } from './blockers.ts';
import { type Client, errnoOf } from './connection.ts';
import { readAuroraLag, readReplication } from './replication.ts';
import { isInternal, readActivity, STALE, sessionOf, type Thread, withDetails } from './sessions.ts';

const MAX_BLOCKERS = 10;
const FRESH_TRIES = 4;
const SECOND_LOOK_MS = 250;
const NO_SUCH_DATABASE = 1049;
const RIGHT_MISSING = 1227;

// SHOW leaves out a name that this server lacks, where SELECT @@name would fail.
const READ_ONLY = ['read_only', 'innodb_read_only', 'transaction_read_only', 'tx_read_only'];
const VARIABLES = [...READ_ONLY, 'max_connections', 'aurora_version'];

type Details = Omit<DatabaseData, 'address' | 'result'>;
type Read = <Value>(what: string, look: () => Promise<Value>, grant?: string) => Promise<Value | undefined>;

/** Looks inside a server that answers. One look that fails costs only its own part. */
export async function inspect(client: Client, database: string | undefined): Promise<Sight & { details: Details }> {
  const unseen = new Set<string>();
  let lost = false;
  const read: Read = async (what, look, grant) => {
    try {
      return lost ? undefined : await look();
    } catch (error) {
      lost = errnoOf(error) === undefined && !(error instanceof z.ZodError);
      const why = grant && errnoOf(error) === RIGHT_MISSING ? `GRANT ${grant} ON *.* to the probe's user` : undefined;
      unseen.add(`could not read ${what}${lost ? ' or anything after' : ''}: ${why ?? messageOf(error)}`);
      return undefined;
    }
  };

  const settings = await read('its settings', () => readSettings(client));
  const role = settings && (await readRole(client, settings, read));
  const exists = database === undefined ? undefined : await read('its databases', () => hasDatabase(client, database));
  if (exists === false) unseen.add(`it has no database ${database}, so every database's sessions were looked at`);

  const look = () => read('its sessions and locks', () => readSessions(client, database, exists), 'PROCESS');
  let inside = await look();
  // Waiters with a lock timeout come and go, so an old transaction that seems to block nobody gets a second look.
  if (inside?.details.longTransactions?.length && inside.details.blockers?.length === 0) {
    inside = (await sleep(SECOND_LOOK_MS).then(look)) ?? inside;
  }

  const connections = settings && {
    used: Number(settings.get('Threads_connected')),
    limit: Number(settings.get('max_connections')),
    holders: inside?.holders ?? [],
  };
  const details = { ...role, connections, ...inside?.details };
  const conclusive = details.inRecovery !== undefined && details.blockers !== undefined && exists !== false;
  return { details, unseen: [...unseen, ...(inside?.unseen ?? [])], conclusive };
}

async function readSettings(client: Client): Promise<Map<string, string>> {
  const schema = z.object({ Variable_name: z.string(), Value: z.string() });
  const rows = [
    ...(await client.rows(schema, 'SHOW GLOBAL VARIABLES WHERE Variable_name IN (?)', [VARIABLES])),
    ...(await client.rows(schema, "SHOW GLOBAL STATUS LIKE 'Threads_connected'")),
  ];
  return new Map(rows.map(({ Variable_name, Value }) => [Variable_name, Value]));
}

/** Whether it is a replica, how it keeps up, and whether it takes writes. */
async function readRole(client: Client, settings: Map<string, string>, read: Read): Promise<Details> {
  const isOn = (name: string) => (settings.get(name) ?? 'OFF') !== 'OFF';
  const grant = client.isMariaDb ? 'SLAVE MONITOR' : 'REPLICATION CLIENT';
  const replication =
    settings.has('aurora_version') && isOn('innodb_read_only')
      ? { inRecovery: true, ...(await read('its lag', () => readAuroraLag(client))) }
      : await read('its replication', () => readReplication(client), grant);
  const readOnly = READ_ONLY.some(isOn);
  if (!replication) return { readOnly, maybeReplica: true };
  return { ...replication, readOnly, ...(readOnly && { readOnlyBy: replication.inRecovery ? 'recovery' : 'server' }) };
}

/** Gives nothing where the user has no right to know. */
function hasDatabase(client: Client, database: string): Promise<boolean | undefined> {
  return client.run('USE ??', [database]).then(
    () => true,
    (error: unknown) => {
      if (!errnoOf(error)) throw error;
      return errnoOf(error) === NO_SUCH_DATABASE ? false : undefined;
    },
  );
}

async function readSessions(client: Client, database: string | undefined, exists: boolean | undefined) {
  const activity = await readActivity(client, FRESH_TRIES);
  const { threads } = activity;
  const matters = scopeOf(database?.toLowerCase(), exists, threads);
  const { blockers, untracedWaits, unseen } = await readLocks(client, activity, matters);
  if (blockers.length > MAX_BLOCKERS) unseen.push(`only ${MAX_BLOCKERS} of ${blockers.length} blockers are listed`);
  if (!activity.isFresh) unseen.push(STALE);
  const mayMissOne = untracedWaits !== undefined || !activity.isFresh;

  const clients = threads.filter((thread) => !isInternal(thread));
  const long = clients
    .filter((thread) => matters(thread) && (thread.transaction || thread.query))
    .map(sessionOf)
    .filter(({ state, ageSeconds }) => state !== 'waiting' && ageSeconds >= (state === 'active' ? 5 : 2))
    .sort((a, b) => b.ageSeconds - a.ageSeconds)
    .slice(0, 5);
  const details: Details = {
    // A list in which nobody holds others up would rule locks out.
    blockers: mayMissOne && !blockers.some(isHoldingUp) ? undefined : blockers.slice(0, MAX_BLOCKERS),
    untracedWaits,
    longTransactions: (await withDetails(client, long)).map((session) => shortened(session)),
  };
  return { details, holders: holdersAmong(clients), unseen };
}

/** Leaves out the sessions of other databases, unless nothing shows that the name is right: a typo must hide nothing. */
function scopeOf(database: string | undefined, exists: boolean | undefined, threads: readonly Thread[]) {
  const isIn = ({ db }: Thread) => db.toLowerCase() === database;
  if (!database || !(exists ?? threads.some(isIn))) return () => true;
  return (thread: Thread) =>
    isIn(thread) || !thread.db || thread.query.toLowerCase().replaceAll('`', '').includes(`${database}.`);
}

function holdersAmong(threads: readonly Thread[]) {
  const groups = new Map<string, { user: string; application: string; state: string; count: number }>();
  for (const { user, application, state } of threads.map(sessionOf)) {
    const key = JSON.stringify([user, application, state]);
    groups.set(key, { user, application, state, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()].sort((a, b) => b.count - a.count).slice(0, 8);
}
