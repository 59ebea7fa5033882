import { excerpt } from '../../functions/probes/excerpt.ts';
import type { Blocker, Session } from '../../shared/evidence/database.ts';
import { oneLine } from '../../shared/text.ts';

export interface Waiter {
  readonly pid: number;
  readonly query: string;
  readonly waitSeconds: number;
  readonly blockedBy: readonly number[];
}

/** Each session that others wait for and that waits for nobody, with all who wait behind it, however far down. */
export function chainsOf<Waiting extends Waiter>(waiters: readonly Waiting[]): Map<number, Waiting[]> {
  const behind = new Map<number, Waiting[]>();
  for (const waiter of waiters) {
    for (const pid of waiter.blockedBy) {
      if (!behind.get(pid)?.push(waiter)) behind.set(pid, [waiter]);
    }
  }
  const waiting = new Set(waiters.map(({ pid }) => pid));
  const roots = [...behind.keys()].filter((pid) => !waiting.has(pid));
  return new Map(roots.map((root) => [root, chainBehind(root, behind)]));
}

function chainBehind<Waiting extends Waiter>(root: number, behind: ReadonlyMap<number, Waiting[]>): Waiting[] {
  // A Set's iterator also visits what is added on the way.
  const chain = new Set(behind.get(root));
  for (const waiter of chain) for (const next of behind.get(waiter.pid) ?? []) chain.add(next);
  return [...chain];
}

/** `changedSchema`: its locks give DDL away, whatever its last statement was. */
export type Holder = Session & { readonly changedSchema: boolean };

/** The holders as evidence, worst first. `hasDdl` reads a statement in the engine's dialect. */
export function blockersOf(
  holders: readonly Holder[],
  chains: ReadonlyMap<number, readonly Waiter[]>,
  hasDdl: (query: string) => boolean,
): Blocker[] {
  const blockers = holders.map(({ changedSchema, ...session }): Blocker => {
    const chain = chains.get(session.pid) ?? [];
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
  });
  return blockers.sort((a, b) => b.waiters - a.waiters || b.ageSeconds - a.ageSeconds);
}

export function shortened<Row extends { query: string }>(row: Row, length = 300): Row {
  return { ...row, query: excerpt(oneLine(row.query), length) };
}

/** A prepared transaction has no session, and both engines give it the id 0. */
export const PREPARED: Holder = {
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
