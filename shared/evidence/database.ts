import * as z from 'zod';
import { isBadForAll } from './network.ts';

const sessionSchema = z.object({
  pid: z.number(),
  user: z.string(),
  application: z.string(),
  state: z.string(),
  query: z.string(),
  /** In UTC, to the microsecond: with the pid, they identify one transaction. Empty where hidden. */
  backendStart: z.string(),
  transactionStart: z.string().nullable(),
  ageSeconds: z.number(),
  /** The client's address and port, which identify the connection on an engine that has no `backendStart`. */
  client: z.string().optional(),
  /** It is the server's own work, such as replication, though it has a user. */
  internal: z.boolean().optional(),
});

export const blockerSchema = sessionSchema.extend({
  /** How many sessions wait behind it, directly or down a chain. */
  waiters: z.number(),
  longestWaitSeconds: z.number(),
  /** It is itself running DDL, or holds the locks of DDL that it ran. */
  migration: z.boolean(),
  /** The first few that wait behind it. */
  waiting: z.array(z.object({ pid: z.number(), query: z.string(), migration: z.boolean() })),
});

/** What the direct check of a SQL database reports, whatever its engine. */
export const databaseFields = {
  address: z.string(),
  /** What came of connecting and `SELECT 1`. */
  result: z.enum(['ok', 'refused', 'timeout', 'dns', 'tls', 'starting', 'full', 'auth', 'statement-timeout', 'error']),
  error: z.object({ code: z.string().optional(), message: z.string() }).optional(),
  /** The pooler or proxy that gave that result, which may not be the server's own. */
  pooler: z.string().optional(),
  /** It is the probe's own user who may open no more connections, and the service's user may. */
  ownLimit: z.boolean().optional(),
  latencyMs: z.number().optional(),
  /** The server's default for a fresh connection, not the probe's own read-only transaction. */
  readOnly: z.boolean().optional(),
  /** What makes it read-only. A `role` setting is the probe's own user's, who may not be the service's. */
  readOnlyBy: z.enum(['recovery', 'server', 'database', 'role']).optional(),
  inRecovery: z.boolean().optional(),
  /** Whether it is a replica could not be seen, so being read-only may be by design. */
  maybeReplica: z.boolean().optional(),
  /** Why a replica is not following its primary. It then has no lag to report. */
  replicationStopped: z.string().optional(),
  /** On a standby, its own lag; on a primary, that of its slowest standby. */
  replicaLagSeconds: z.number().optional(),
  connections: z
    .object({
      used: z.number(),
      /** `max_connections` less the reserved slots. */
      limit: z.number(),
      holders: z.array(z.object({ user: z.string(), application: z.string(), state: z.string(), count: z.number() })),
    })
    .optional(),
  /** The roots of blocking chains, worst first. */
  blockers: z.array(blockerSchema).optional(),
  /** Sessions that have waited a second or more for a lock whose holder could not be seen. `query` waited longest. */
  untracedWaits: z.object({ waiters: z.number(), longestWaitSeconds: z.number(), query: z.string() }).optional(),
  /** Long-running and idle transactions, oldest first. */
  longTransactions: z.array(sessionSchema).optional(),
};

export type Blocker = z.infer<typeof blockerSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type DatabaseData = z.infer<z.ZodObject<typeof databaseFields>>;

// The probe's `ok` and the rules share these limits, so that what is blamed is also what is verified.

/** Brief waits are ordinary. The holder's age counts too, as waiters with a lock timeout never wait long. */
export function isHoldingUp({ ageSeconds, longestWaitSeconds }: Blocker): boolean {
  return longestWaitSeconds >= 1 || ageSeconds >= 2;
}

export function isNearlyFull({ used, limit }: { used: number; limit: number }): boolean {
  return used >= limit * 0.95;
}

export function isLagging({ replicaLagSeconds = 0 }: DatabaseData): boolean {
  return replicaLagSeconds >= 30;
}

/**
 * The probe gave up waiting, where a server that cancels a statement sends a code. That confirms nothing: a pooler
 * keeps its clients waiting both when its pool is full and when its server has gone.
 */
export function gaveUpWaiting({ result, error }: DatabaseData): boolean {
  return result === 'statement-timeout' && !error?.code;
}

/** Only a running server sends a SQLSTATE. */
export const sentSqlState = ({ error }: DatabaseData) => /^\d[0-9A-Z]{4}$/.test(error?.code ?? '');

export const isAtOwnLimit = ({ ownLimit, error }: DatabaseData) =>
  ownLimit ?? error?.message.includes('for role') === true;

/** The server is up, and objects to the probe's login, database or TLS settings. */
export function turnedProbeAway(data: DatabaseData): boolean {
  const { result, error } = data;
  if (result === 'tls') return !isBadForAll(error);
  return result === 'auth' || (result === 'full' && isAtOwnLimit(data)) || (result === 'error' && sentSqlState(data));
}
