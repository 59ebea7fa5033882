import * as z from 'zod';
import { type Client, errnoOf } from './connection.ts';
import type { MetadataLock } from './lock-modes.ts';
import type { Thread } from './sessions.ts';
import { locksWantedBy } from './statement-text.ts';

const MAX_LOCKS = 5000;

const lockSchema = z.object({ pid: z.number(), object: z.string(), mode: z.string(), granted: z.coerce.boolean() });

/** The locks on whatever someone waits for. Those of GET_LOCK() are left out: programs wait for them by design. */
const CONTENDED = `
  SELECT t.processlist_id AS pid, CONCAT_WS('.', l.object_type, l.object_schema, l.object_name) AS object,
         l.lock_type AS mode, l.lock_status = 'GRANTED' AS granted
  FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
  WHERE t.processlist_id IS NOT NULL AND l.lock_status IN ('GRANTED', 'PENDING') AND l.object_type <> 'USER LEVEL LOCK'
    AND COALESCE(l.object_name, '') IN (
      SELECT COALESCE(object_name, '') FROM performance_schema.metadata_locks WHERE lock_status = 'PENDING')`;

const PLUGIN_LOCKS = `
  SELECT thread_id AS pid, CONCAT(table_schema, '.', table_name) AS object, SUBSTRING(lock_mode, 5) AS mode, 1 AS granted
  FROM information_schema.metadata_lock_info WHERE lock_type IN ('Table metadata lock', 'Backup lock')`;

/** Gives nothing where the server keeps no record of them. With no waiters it only finds that out. */
export async function readMetadataLocks(client: Client, waiters: Thread[]): Promise<MetadataLock[] | undefined> {
  const limit = `LIMIT ${waiters.length > 0 ? MAX_LOCKS : 0}`;
  const recorded = async () => {
    // This statement takes a metadata lock itself, so an empty table means that none is recorded.
    const any = await client.rows(z.unknown(), 'SELECT 1 FROM performance_schema.metadata_locks LIMIT 1');
    return any.length > 0 ? client.rows(lockSchema, `${CONTENDED} ${limit}`) : undefined;
  };
  if (!client.isMariaDb) return recorded();

  const exact = await recorded().catch(unlessRefused);
  const granted = exact ? undefined : await client.rows(lockSchema, `${PLUGIN_LOCKS} ${limit}`).catch(unlessRefused);
  return exact ?? (granted && [...granted, ...waiters.flatMap((waiter) => pendingOf(waiter, granted))]);
}

const unlessRefused = (error: unknown) => (errnoOf(error) ? undefined : Promise.reject(error));

/** MariaDB's plug-in lists only the locks that are granted, so what a waiter wants is read from its statement. */
function pendingOf({ pid, stage, query, db }: Thread, granted: readonly MetadataLock[]): MetadataLock[] {
  if (stage === 'Waiting for backup lock') return [{ pid, object: '.', mode: 'BACKUP_DML', granted: false }];
  if (stage !== 'Waiting for table metadata lock') return [];
  const isHeld = ({ object, mode }: MetadataLock) =>
    granted.some((lock) => lock.pid === pid && lock.object === object && (mode !== 'EXCLUSIVE' || lock.mode === mode));
  return locksWantedBy(query, db)
    .map(({ schema, table, mode }) => ({ pid, object: `${schema}.${table}`, mode, granted: false }))
    .filter((lock) => !isHeld(lock));
}
