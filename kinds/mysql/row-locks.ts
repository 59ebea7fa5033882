import * as z from 'zod';
import type { Client } from './connection.ts';
import type { Activity } from './sessions.ts';

/** Each of N waiters for one row waits for all before it, so the pairs grow as the square of N. */
const MAX_PAIRS = 5000;

const pairSchema = z.object({ waiter: z.string(), holder: z.string() });

const MYSQL_PAIRS = `
  SELECT DISTINCT CAST(requesting_engine_transaction_id AS CHAR) AS waiter,
                  CAST(blocking_engine_transaction_id AS CHAR) AS holder
  FROM performance_schema.data_lock_waits`;
const MARIADB_PAIRS = `
  SELECT DISTINCT CAST(requesting_trx_id AS CHAR) AS waiter, CAST(blocking_trx_id AS CHAR) AS holder
  FROM information_schema.innodb_lock_waits`;

/** A waiter's pid, and that of a session that it waits for. */
export type Wait = readonly [waiter: number, holder: number];

/** Who waits for whose rows. With nobody waiting it only tries its right, since reading holds up InnoDB's locks. */
export async function readRowWaits(client: Client, { transactions }: Activity): Promise<Wait[]> {
  const sql = client.isMariaDb ? MARIADB_PAIRS : MYSQL_PAIRS;
  const waiting = transactions.filter(({ waitSeconds }) => waitSeconds !== null);
  if (waiting.length === 0) return client.run(`${sql} LIMIT 0`).then(() => []);

  // The pairs that lead to a root come first, so that the limit cannot cut them off.
  const ids = waiting.map(({ id }) => id);
  const pairs = await client.rows(pairSchema, `${sql} ORDER BY holder IN (?) LIMIT ${MAX_PAIRS}`, [ids]);
  return pairs.flatMap(({ waiter, holder }) => {
    // MariaDB numbers every transaction that has not written 0. A holder is named only where it can be no other.
    const holders = transactions.filter(({ id, rowsLocked }) => id === holder && (id !== '0' || rowsLocked > 0));
    const waiters = waiting.filter(({ id }) => id === waiter);
    const [only] = holders;
    if (!only || holders.length > 1 || waiters.length > 1) return [];
    return waiters.filter(({ pid }) => pid !== only.pid).map(({ pid }): Wait => [pid, only.pid]);
  });
}
