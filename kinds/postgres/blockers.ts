import type { Client } from 'pg';
import { excerpt } from '../../functions/probes/excerpt.ts';
import type { Blocker, Session } from '../../shared/evidence/database.ts';
import { oneLine } from '../../shared/text.ts';
import { LOCK_HOLDERS, MAX_WAITERS, WAITERS } from './statements.ts';

const COMMENTS_AND_STRINGS = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?/g;
const DDL = /^(?:alter|create(?! temp)|drop|truncate|reindex|cluster|refresh|vacuum \(?full|do)\b/i;

/** `pg_blocking_pids` gives 0 for a prepared transaction, which has no session. */
const PREPARED: Holder = {
  pid: 0,
  user: '',
  application: '',
  state: 'prepared transaction',
  query: '',
  backendStart: '',
  transactionStart: null,
  ageSeconds: 0,
  changedSchema: false,
};

interface Waiter {
  readonly pid: number;
  readonly query: string;
  readonly waitSeconds: number;
  readonly blockedBy: number[];
}
type Holder = Session & { readonly changedSchema: boolean };

/** The roots of the blocking chains, worst first: sessions that others wait for and that wait for nobody. */
export async function readBlockers(client: Client, wholeServer: boolean) {
  const { rows } = await client.query<Waiter>(WAITERS, [wholeServer]);
  const waiters = rows.filter(({ blockedBy }) => blockedBy.length > 0);
  const behind = new Map<number, Waiter[]>();
  for (const waiter of waiters) {
    for (const pid of waiter.blockedBy) {
      if (!behind.get(pid)?.push(waiter)) behind.set(pid, [waiter]);
    }
  }

  const roots = [...behind.keys()].filter((pid) => !waiters.some((waiter) => waiter.pid === pid));
  const holders = roots.length > 0 ? (await client.query<Holder>(LOCK_HOLDERS, [roots])).rows : [];
  const blockers = [...holders, ...(roots.includes(PREPARED.pid) ? [PREPARED] : [])]
    .map((holder) => blockerOf(holder, chainBehind(holder.pid, behind)))
    .sort((a, b) => b.waiters - a.waiters || b.ageSeconds - a.ageSeconds);
  return { blockers, complete: rows.length < MAX_WAITERS };
}

export function shortened<Row extends { query: string }>(row: Row, length = 300): Row {
  return { ...row, query: excerpt(oneLine(row.query), length) };
}

function chainBehind(root: number, behind: ReadonlyMap<number, Waiter[]>): Waiter[] {
  // A Set's iterator also visits what is added on the way.
  const chain = new Set(behind.get(root));
  for (const waiter of chain) for (const next of behind.get(waiter.pid) ?? []) chain.add(next);
  return [...chain];
}

function blockerOf({ changedSchema, ...session }: Holder, chain: Waiter[]): Blocker {
  return {
    ...shortened(session),
    waiters: chain.length,
    longestWaitSeconds: Math.max(...chain.map(({ waitSeconds }) => waitSeconds)),
    migration: changedSchema || hasDdl(session.query),
    waiting: chain
      .map(({ pid, query }) => shortened({ pid, query, migration: hasDdl(query) }, 160))
      .sort((a, b) => Number(b.migration) - Number(a.migration))
      .slice(0, 3),
  };
}

// The server cuts a query's text short, so a real parser would refuse many. A DO block may hold anything, and counts.
function hasDdl(query: string): boolean {
  const statements = query.replace(COMMENTS_AND_STRINGS, ' ').split(';');
  return statements.some((statement) => DDL.test(oneLine(statement)));
}
