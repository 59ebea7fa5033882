import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, QueryResultRow } from 'pg';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { DatabaseData, Session } from '../../shared/evidence/database.ts';
import { shortened } from '../database/chains.ts';
import type { Sight } from '../database/observe.ts';
import { readBlockers } from './blockers.ts';
import { inReadOnlyTransaction } from './connection.ts';
import * as sql from './statements.ts';

const MAX_BLOCKERS = 10;
const SECOND_LOOK_MS = 250;
const SQLSTATE = /^\d[0-9A-Z]{4}$/;

type Details = Omit<DatabaseData, 'address' | 'result'>;
type Holder = NonNullable<Details['connections']>['holders'][number];

interface Inspection extends Sight {
  readonly details: Details;
}

/** Looks inside a server that answers. One look that fails costs only its own part. */
export async function inspect(client: Client, wholeServer: boolean): Promise<Inspection> {
  const details: Details = {};
  const unseen: string[] = [];
  const rows = async <Row extends QueryResultRow>(text: string, values?: unknown[]) =>
    (await client.query<Row>(text, values)).rows;

  let lost = false;
  const read = async (what: string, look: () => Promise<Details>) => {
    if (lost) return;
    try {
      Object.assign(details, await inReadOnlyTransaction(client, look));
    } catch (error) {
      lost = !SQLSTATE.test(codeOf(error) ?? '');
      unseen.push(`could not read ${what}${lost ? ' or anything after' : ''}: ${messageOf(error)}`);
    }
  };

  await read('its state', async () => {
    const [state] = await rows<{ inRecovery: boolean; readOnlyByDefault: boolean; source: string; seesAll: boolean }>(
      sql.STATE,
    );
    if (!state) return {};
    if (!state.seesAll) unseen.push("other users' sessions are hidden: GRANT pg_monitor to the probe's user");
    const { inRecovery, readOnlyByDefault, source } = state;
    const readOnlyBy = inRecovery ? 'recovery' : readOnlyByDefault ? settingScope(source) : undefined;
    return { inRecovery, readOnly: readOnlyBy !== undefined, readOnlyBy };
  });

  await read('its connections', async () => {
    const [{ limit = 0 } = {}] = await rows<{ limit: number }>(sql.CONNECTION_LIMIT);
    const groups = await rows<Holder & { total: number }>(sql.CONNECTION_HOLDERS);
    const holders = groups.map(({ total: _, ...holder }) => holder);
    return { connections: { used: groups[0]?.total ?? 0, limit, holders } };
  });

  await read('its transactions', async () => {
    const sessions = await rows<Session>(sql.LONG_TRANSACTIONS, [wholeServer]);
    return { longTransactions: sessions.map((session) => shortened(session)) };
  });

  const readLocks = () =>
    read('its locks', async () => {
      const { blockers, complete } = await readBlockers(client, wholeServer);
      if (!complete) unseen.push(`only the ${sql.MAX_WAITERS} longest lock waits were followed`);
      if (blockers.length > MAX_BLOCKERS) unseen.push(`only ${MAX_BLOCKERS} of ${blockers.length} blockers are listed`);
      return { blockers: blockers.slice(0, MAX_BLOCKERS) };
    });
  await readLocks();
  // Waiters with a lock timeout come and go, and on a quiet service the only one may be the endpoint check that began
  // with this probe. So an old transaction that seems to block nobody gets a second look.
  if (details.longTransactions?.length && details.blockers?.length === 0) await sleep(SECOND_LOOK_MS).then(readLocks);

  await read('its replication', async () => {
    const [lag] = await rows<{ seconds: number | null }>(details.inRecovery ? sql.STANDBY_LAG : sql.PRIMARY_LAG);
    return { replicaLagSeconds: lag?.seconds ?? undefined };
  });

  const conclusive = [details.readOnly, details.connections, details.blockers].every((part) => part !== undefined);
  return { details, unseen, conclusive };
}

/** From the `source` column of pg_settings. */
function settingScope(source: string): DatabaseData['readOnlyBy'] {
  if (source === 'database') return 'database';
  return ['user', 'database user', 'client'].includes(source) ? 'role' : 'server';
}
