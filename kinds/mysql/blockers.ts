import { messageOf } from '../../shared/errors.ts';
import type { Blocker, DatabaseData } from '../../shared/evidence/database.ts';
import { blockersOf, chainsOf, type Holder, PREPARED, shortened, type Waiter } from '../database/chains.ts';
import { type Client, errnoOf } from './connection.ts';
import { isSchemaChange, type MetadataLock, waitsAmong } from './lock-modes.ts';
import { readMetadataLocks } from './metadata-locks.ts';
import { readRowWaits, type Wait } from './row-locks.ts';
import {
  type Activity,
  atLeast,
  sessionOf,
  type Thread,
  waitsForMetadata,
  waitsForRow,
  withDetails,
} from './sessions.ts';
import { hasDdl } from './statement-text.ts';

const TABLE_DENIED = 1142;
const NOT_RECORDED = {
  mysql:
    'the holders of locks cannot be named: start the server with performance_schema = ON, and leave its instrument wait/lock/metadata/sql/mdl on',
  mariaDb:
    "the holders of metadata locks cannot be named: INSTALL SONAME 'metadata_lock_info', or turn on performance_schema and its instrument wait/lock/metadata/sql/mdl and GRANT SELECT ON performance_schema.*",
};

export interface Locks {
  /** The roots of the blocking chains, worst first. */
  readonly blockers: Blocker[];
  readonly untracedWaits: DatabaseData['untracedWaits'];
  /** What hides the holders, with how to mend it. */
  readonly unseen: string[];
}

/** The waiters come from `activity`, so they are seen even where their holders are not. */
export async function readLocks(
  client: Client,
  activity: Activity,
  matters: (thread: Thread) => boolean,
): Promise<Locks> {
  const unseen = new Set<string>();
  const hidden = (error: unknown) => {
    const errno = errnoOf(error);
    if (!errno) throw error;
    const why = errno === TABLE_DENIED ? 'GRANT SELECT ON performance_schema.*' : messageOf(error);
    unseen.add(`the holders of locks cannot be named: ${why}`);
    return [];
  };
  const { threads } = activity;
  const rowWaits = await readRowWaits(client, activity).catch(hidden);
  const locks = await readMetadataLocks(client, threads.filter(waitsForMetadata)).catch(hidden);
  if (!locks) unseen.add(client.isMariaDb ? NOT_RECORDED.mariaDb : NOT_RECORDED.mysql);

  const waiters = waitersIn(threads, [...rowWaits, ...waitsAmong(locks ?? [])]);
  const chains = chainsOf(waiters);
  const holders = [...chains]
    .filter(([, chain]) => chain.some(({ thread }) => matters(thread)))
    .flatMap(([pid]) => holderOf(pid, activity, locks ?? []));
  const traced = new Set(holders.flatMap(({ pid }) => chains.get(pid) ?? []));
  const untraced = waiters.filter((waiter) => matters(waiter.thread) && !traced.has(waiter) && waiter.waitSeconds >= 1);
  if (untraced.length > 0 && unseen.size === 0)
    unseen.add('the server does not tell who holds a lock that is waited for');
  return {
    blockers: blockersOf(await withDetails(client, holders), chains, hasDdl),
    untracedWaits: summaryOf(untraced),
    unseen: [...unseen],
  };
}

function waitersIn(threads: readonly Thread[], waits: readonly Wait[]): (Waiter & { thread: Thread })[] {
  const holders = new Map<number, Set<number>>();
  for (const [waiter, holder] of waits) holders.set(waiter, (holders.get(waiter) ?? new Set<number>()).add(holder));
  return threads
    .filter((thread) => waitsForRow(thread) || waitsForMetadata(thread))
    .map((thread) => ({
      thread,
      pid: thread.pid,
      query: thread.query,
      waitSeconds: atLeast(thread.transaction?.waitSeconds ?? thread.seconds),
      blockedBy: [...(holders.get(thread.pid) ?? [])],
    }));
}

function holderOf(pid: number, { threads }: Activity, locks: readonly MetadataLock[]): Holder[] {
  if (pid === PREPARED.pid) return [PREPARED];
  const changedSchema = locks.some((lock) => lock.pid === pid && isSchemaChange(lock));
  return threads.filter((thread) => thread.pid === pid).map((thread) => ({ ...sessionOf(thread), changedSchema }));
}

function summaryOf(untraced: readonly Waiter[]): Locks['untracedWaits'] {
  const [first] = untraced.toSorted((a, b) => b.waitSeconds - a.waitSeconds || +hasDdl(b.query) - +hasDdl(a.query));
  return first && shortened({ waiters: untraced.length, longestWaitSeconds: first.waitSeconds, query: first.query });
}
