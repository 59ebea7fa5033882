import * as z from 'zod';
import { excerpt } from '../../functions/probes/excerpt.ts';
import type { DatabaseData } from '../../shared/evidence/database.ts';
import { oneLine } from '../../shared/text.ts';
import { type Client, errnoOf } from './connection.ts';

const SYNTAX_ERROR = 1064;
const AURORA_LAG = `
  SELECT replica_lag_in_milliseconds AS ms FROM information_schema.replica_host_status
  WHERE server_id = @@aurora_server_id`;

type Replication = Pick<DatabaseData, 'inRecovery' | 'replicaLagSeconds' | 'replicationStopped'>;
const statusSchema = z.record(z.string(), z.unknown());

export async function readReplication(client: Client): Promise<Replication> {
  // MySQL has the newer word from 8.0.22, and only that from 8.4.
  if (client.isMariaDb) return replicationOf(await client.rows(statusSchema, 'SHOW ALL SLAVES STATUS'));
  const channels = await client
    .rows(statusSchema, 'SHOW REPLICA STATUS')
    .catch((error: unknown) =>
      errnoOf(error) === SYNTAX_ERROR ? client.rows(statusSchema, 'SHOW SLAVE STATUS') : Promise.reject(error),
    );
  return replicationOf(channels);
}

/** An Aurora reader shares its writer's storage, and has no status as a replica. */
export async function readAuroraLag(client: Client): Promise<Replication> {
  const [lag] = await client.rows(z.object({ ms: z.coerce.number() }), AURORA_LAG);
  return { replicaLagSeconds: lag && Math.round(lag.ms / 100) / 10 };
}

/** From one row of status for each source that it follows. The worst of them counts. */
export function replicationOf(rows: readonly Record<string, unknown>[]): Replication {
  if (rows.length === 0) return { inRecovery: false };
  const channels = rows.map(channelOf);
  const stopped = channels.find((channel) => channel.stopped)?.stopped;
  if (stopped) return { inRecovery: true, replicationStopped: excerpt(oneLine(stopped), 300) };
  return { inRecovery: true, replicaLagSeconds: Math.max(0, ...channels.map(({ lag = 0 }) => lag)) };
}

function channelOf(row: Record<string, unknown>): { lag?: number; stopped?: string } {
  const column = (...names: string[]) => String(names.map((name) => row[name]).find((value) => value != null) ?? '');
  const lag = column('Seconds_Behind_Source', 'Seconds_Behind_Master');
  const receiver = column('Replica_IO_Running', 'Slave_IO_Running');
  const applier = column('Replica_SQL_Running', 'Slave_SQL_Running');
  // A delay that was asked for is no lag.
  if (lag && receiver === 'Yes' && applier === 'Yes') return { lag: Number(lag) - Number(column('SQL_Delay')) };
  const threads = `receiving: ${receiver}, applying: ${applier}`;
  return { stopped: column('Last_SQL_Error') || column('Last_IO_Error') || threads };
}
