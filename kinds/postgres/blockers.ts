import type { Client } from 'pg';
import { oneLine } from '../../shared/text.ts';
import { blockersOf, chainsOf, type Holder, PREPARED, type Waiter } from '../database/chains.ts';
import { LOCK_HOLDERS, MAX_WAITERS, WAITERS } from './statements.ts';

const COMMENTS_AND_STRINGS = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?/g;
const DDL = /^(?:alter|create(?! temp)|drop|truncate|reindex|cluster|refresh|vacuum \(?full|do)\b/i;

/** The roots of the blocking chains, worst first: sessions that others wait for and that wait for nobody. */
export async function readBlockers(client: Client, wholeServer: boolean) {
  const { rows } = await client.query<Waiter>(WAITERS, [wholeServer]);
  const chains = chainsOf(rows.filter(({ blockedBy }) => blockedBy.length > 0));
  const holders = chains.size > 0 ? (await client.query<Holder>(LOCK_HOLDERS, [[...chains.keys()]])).rows : [];
  const blockers = blockersOf([...holders, ...(chains.has(PREPARED.pid) ? [PREPARED] : [])], chains, hasDdl);
  return { blockers, complete: rows.length < MAX_WAITERS };
}

// The server cuts a query's text short, so a real parser would refuse many. A DO block may hold anything, and counts.
function hasDdl(query: string): boolean {
  const statements = query.replace(COMMENTS_AND_STRINGS, ' ').split(';');
  return statements.some((statement) => DDL.test(oneLine(statement)));
}
