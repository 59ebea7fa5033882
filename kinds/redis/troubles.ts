import type { Cause } from '../../shared/incident/causes.ts';
import { plural, whole } from '../../shared/text.ts';
import type { Inside, RedisData } from './evidence.ts';

/** Clients' buffers come and go, so a server that refuses writes often reads a little under its limit. */
const FULL = 0.98;

/** A fault that the check saw for itself. The check fails by these and the rules blame these, so the two agree. */
export interface Trouble {
  readonly cause: Cause;
  /** Follows the cache's name or address. */
  readonly words: string;
  /** Of the value in the evidence that shows it. */
  readonly path: string;
}

const BY_RESULT: Partial<Record<RedisData['result'], readonly [Cause, string]>> = {
  silent: ['dependency-slow', 'takes connections but does not answer, as when it is paused, suspended or stuck'],
  busy: ['dependency-slow', 'is busy with a script, and serves nobody else'],
  loading: ['dependency-down', 'is still loading its data'],
  'primary-lost': ['dependency-down', 'is a replica that has lost its primary, and refuses to serve'],
  'cluster-down': ['dependency-down', 'is part of a cluster that is down'],
  'cannot-save': ['database-read-only', 'refuses writes, because it cannot save to its disk'],
  'clients-full': ['database-connections-exhausted', 'has no connection to spare'],
};

export function troublesOf({ result, reply, inside }: RedisData): Trouble[] {
  const [cause, words] = BY_RESULT[result] ?? [];
  if (cause && words) return [{ cause, words, path: reply ? 'data.reply' : 'data.result' }];
  return inside ? [memoryFull, clientsFull, paused, tooFewReplicas].flatMap((sign) => sign(inside) ?? []) : [];
}

export const megabytes = (bytes: number) =>
  `${(bytes / 2 ** 20).toLocaleString('en-US', { maximumFractionDigits: 1 })} MiB`;

/** How much of its limit it uses, from 0; with no limit, 0. */
export const memoryShare = ({ usedBytes, limitBytes }: NonNullable<Inside['memory']>) =>
  limitBytes > 0 ? usedBytes / limitBytes : 0;

type Sign = (inside: Inside) => Trouble | undefined;

/** A cache that evicts to stay at its limit is doing its job, and a replica ignores its limit. */
const memoryFull: Sign = ({ memory, recent, role }) => {
  if (!memory) return undefined;
  const { usedBytes, limitBytes, policy, evictable } = memory;
  const cause = 'cache-memory-full';
  const full = `is out of memory, at ${megabytes(usedBytes)} of ${megabytes(limitBytes)}`;
  if (role !== 'replica' && memoryShare(memory) >= FULL && evictable === 0 && !recent?.evictions) {
    const why = policy === 'noeviction' ? 'its policy is noeviction' : `its policy, ${policy}, has no key to evict`;
    return { cause, words: `${full}: ${why}`, path: 'data.inside.memory.usedBytes' };
  }
  if (!recent?.refusedForMemory) return undefined;
  const words = `${full}: it refused ${plural(recent.refusedForMemory, 'command')} while it was watched`;
  return { cause, words, path: 'data.inside.recent.refusedForMemory' };
};

const clientsFull: Sign = ({ clients, recent }) => {
  const cause = 'database-connections-exhausted';
  if (clients?.limit && clients.connected >= clients.limit) {
    const words = `has all of its ${whole(clients.limit)} connections in use`;
    return { cause, words, path: 'data.inside.clients.connected' };
  }
  if (!recent?.connectionsRejected) return undefined;
  const words = `turned away ${plural(recent.connectionsRejected, 'connection')} while it was watched`;
  return { cause, words, path: 'data.inside.recent.connectionsRejected' };
};

const paused: Sign = (inside) =>
  inside.paused ? { cause: 'dependency-slow', words: 'has its writes paused', path: 'data.inside.paused' } : undefined;

const tooFewReplicas: Sign = ({ role, goodReplicas, recent }) => {
  if (role !== 'primary' || (goodReplicas !== 0 && !recent?.refusedForReplicas)) return undefined;
  const words = 'refuses writes, because it has fewer good replicas than min-replicas-to-write';
  return { cause: 'database-read-only', words, path: 'data.inside.goodReplicas' };
};
