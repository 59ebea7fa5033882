import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { isTlsMismatch, networkErrorSchema } from '../../shared/evidence/network.ts';

/** What INFO showed. A managed server may leave any of it out. */
const insideSchema = z.object({
  /** Such as "Valkey 9.1.0". */
  version: z.string().optional(),
  role: z.enum(['primary', 'replica']).optional(),
  /** It is one node of a cluster, and speaks for no other. */
  clustered: z.boolean(),
  /** A `limitBytes` of 0 is no limit. `evictable` counts the keys that the policy may evict. */
  memory: z
    .object({ usedBytes: z.number(), limitBytes: z.number(), policy: z.string(), evictable: z.number() })
    .optional(),
  /** `connected` includes the probe. `held` are blocked with no timeout, by a pause or by a call such as BLPOP 0. */
  clients: z.object({ connected: z.number(), limit: z.number().optional(), held: z.number() }).optional(),
  /** Only newer servers say. */
  paused: z.boolean().optional(),
  /** Of a replica. */
  linkUp: z.boolean().optional(),
  /** Only where min-replicas-to-write is set. */
  goodReplicas: z.number().optional(),
  /** How far its counters rose between two samples, where a second was taken. */
  recent: z
    .object({
      writes: z.number(),
      evictions: z.number(),
      connectionsRejected: z.number(),
      refusedForMemory: z.number(),
      refusedAsReplica: z.number(),
      refusedForReplicas: z.number(),
    })
    .optional(),
});

export const evidence = defineEvidence({
  schema: z.object({
    kind: z.literal('redis'),
    address: z.string(),
    tls: z.boolean(),
    result: z.enum([
      'answered',
      'unreachable',
      'silent',
      'busy',
      'loading',
      'primary-lost',
      'cluster-down',
      'cannot-save',
      'clients-full',
      'login-refused',
    ]),
    latencyMs: z.number().optional(),
    /** Why it was `unreachable`. */
    error: networkErrorSchema.optional(),
    /** The server's own words, where it refused. */
    reply: z.string().optional(),
    inside: insideSchema.optional(),
  }),
  // A server that wants TLS drops a client without it.
  ownFault: ({ error, tls }) => isTlsMismatch(error) || (!tls && error?.kind === 'reset'),
});

export type RedisData = z.infer<typeof evidence.schema>;
export type Inside = z.infer<typeof insideSchema>;
