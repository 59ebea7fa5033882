import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Session } from '../../shared/evidence/database.ts';
import { type Client, errnoOf } from './connection.ts';

const text = z
  .string()
  .nullable()
  .transform((value) => value ?? '');

const threadSchema = z.object({
  pid: z.number(),
  user: text,
  client: text,
  db: text,
  command: text,
  seconds: z.number().nullable(),
  stage: text,
  query: text,
});
const THREADS = `
  SELECT id AS pid, user AS user, host AS client, db AS db, command AS command, time AS seconds, state AS stage,
         LEFT(info, 2000) AS query
  FROM information_schema.processlist WHERE id <> CONNECTION_ID()`;

const transactionSchema = z.object({
  id: z.string(),
  pid: z.number(),
  start: z.string(),
  seconds: z.number(),
  waitSeconds: z.number().nullable(),
  rowsLocked: z.number(),
  ownQuery: text,
});
const TRANSACTIONS = `
  SELECT CAST(trx_id AS CHAR) AS id, trx_mysql_thread_id AS pid, trx_rows_locked AS rowsLocked,
         DATE_FORMAT(CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'), '%Y-%m-%dT%H:%i:%sZ') AS start,
         TIMESTAMPDIFF(SECOND, trx_started, NOW()) AS seconds,
         TIMESTAMPDIFF(SECOND, trx_wait_started, NOW()) AS waitSeconds,
         IF(trx_mysql_thread_id = CONNECTION_ID(), trx_query, NULL) AS ownQuery
  FROM information_schema.innodb_trx`;

export type Transaction = z.infer<typeof transactionSchema>;
export type Thread = z.infer<typeof threadSchema> & { readonly transaction?: Transaction };

/** Every other session, and every transaction of InnoDB. */
export interface Activity {
  readonly threads: readonly Thread[];
  readonly transactions: readonly Transaction[];
  /** InnoDB serves an old list of transactions for as long as anyone reads it ten times a second. */
  readonly isFresh: boolean;
}

const REFRESH_MS = 110;
export const STALE = 'information_schema.innodb_trx is out of date, since other clients read it without pause';

const INTERNAL_USERS = ['system user', 'event_scheduler', 'mysql.session', 'rdsadmin', 'rdsrepladmin'];
const INTERNAL_COMMANDS = /^(?:Daemon|Connect|Binlog Dump|Register |Slave_|Group Replication)/;
const METADATA_WAIT = /^Waiting for (?:.* lock|table flush)$/;

/** Throws error 1227 without the PROCESS right, where the process list alone would silently leave out other users. */
export async function readActivity(client: Client, tries: number): Promise<Activity> {
  const activity = await readOnce(client);
  if (activity.isFresh || tries === 1) return activity;
  // At random, so that two probes do not keep each other's list old.
  await sleep(REFRESH_MS * (1 + Math.random()));
  return readActivity(client, tries - 1);
}

async function readOnce(client: Client): Promise<Activity> {
  // A fresh list has this session's own transaction, running this very statement.
  const mark = randomUUID();
  await client.run('START TRANSACTION WITH CONSISTENT SNAPSHOT');
  const transactions = await client
    .rows(transactionSchema, `/* ${mark} */ ${TRANSACTIONS}`)
    .finally(() => client.run('ROLLBACK').catch(() => undefined));
  const byPid = new Map(transactions.map((transaction) => [transaction.pid, transaction]));
  const threads = await client.rows(threadSchema, THREADS);
  return {
    threads: threads.map((thread) => ({ ...thread, transaction: byPid.get(thread.pid) })),
    transactions,
    isFresh: transactions.some(({ ownQuery }) => ownQuery.includes(mark)),
  };
}

/** The server subtracts whole seconds, so a wait of 10 ms can read as 1. This much has passed for certain. */
export const atLeast = (seconds: number | null) => Math.max(0, (seconds ?? 0) - 1);

export const waitsForRow = ({ transaction }: Thread) => typeof transaction?.waitSeconds === 'number';
export const waitsForMetadata = ({ stage }: Thread) => METADATA_WAIT.test(stage);
export const isInternal = ({ user, command }: Thread) =>
  INTERNAL_USERS.includes(user) || INTERNAL_COMMANDS.test(command);

export const ENDING = 'being ended';

function stateOf(thread: Thread): string {
  if (thread.command === 'Killed') return ENDING;
  if (thread.command === 'Sleep') return thread.transaction ? 'idle in transaction' : 'idle';
  return waitsForRow(thread) || waitsForMetadata(thread) || thread.stage === 'User lock' ? 'waiting' : 'active';
}

export function sessionOf(thread: Thread): Session {
  const { pid, user, client, query, seconds, transaction } = thread;
  return {
    pid,
    user,
    application: client.replace(/:\d+$/, ''),
    state: stateOf(thread),
    query,
    backendStart: '',
    transactionStart: transaction?.start ?? null,
    ageSeconds: atLeast(transaction?.seconds ?? seconds),
    client,
    internal: isInternal(thread) || undefined,
  };
}

const PROGRAMS = `
  SELECT processlist_id AS pid, attr_value AS value FROM performance_schema.session_connect_attrs
  WHERE attr_name = 'program_name' AND processlist_id IN (?)`;
const LAST_STATEMENTS = `
  SELECT t.processlist_id AS pid, s.sql_text AS value
  FROM performance_schema.events_statements_current s JOIN performance_schema.threads t USING (thread_id)
  WHERE t.processlist_id IN (?)`;

/** Adds each session's program, and an idle one's last statement, where the Performance Schema tells them. */
export async function withDetails<Known extends Session>(client: Client, sessions: Known[]): Promise<Known[]> {
  if (sessions.length === 0) return [];
  const read = async (sql: string) => {
    const rows = await client
      .rows(z.object({ pid: z.number(), value: text }), sql, [sessions.map(({ pid }) => pid)])
      .catch((error: unknown) => (errnoOf(error) ? [] : Promise.reject(error)));
    return new Map(rows.map(({ pid, value }) => [pid, value]));
  };
  const programs = await read(PROGRAMS);
  const statements = await read(LAST_STATEMENTS);
  return sessions.map((session) => ({
    ...session,
    application: programs.get(session.pid) || session.application,
    query: session.query || (statements.get(session.pid) ?? ''),
  }));
}
