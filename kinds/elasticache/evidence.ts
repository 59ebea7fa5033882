import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { MICROSECONDS, SECONDS } from '../../shared/metrics/units.ts';
import { FORMS } from './target.ts';

export const evidence = defineEvidence({
  units: [
    [/^AWS\/ElastiCache \w*Latency$/, MICROSECONDS],
    [/^AWS\/ElastiCache ReplicationLag$/, SECONDS],
  ],
  schema: z.object({
    kind: z.literal('elasticache'),
    id: z.string(),
    form: z.enum(FORMS),
    /** In lower case. Of the past, only the events are known. */
    status: z.string().optional(),
    nodeType: z.string().optional(),
    tlsRequired: z.boolean().optional(),
    /** The clusters that its metrics go by; none for a serverless cache. A group in cluster mode gives no roles. */
    members: z.array(z.object({ id: z.string(), role: z.string().optional() })),
    /** Of a serverless cache, where one is set. */
    storageLimitBytes: z.number().optional(),
    /** Newest first. */
    events: z.array(z.object({ at: z.string(), source: z.string(), message: z.string() })),
  }),
  report: ({ status }) => ({ serving: status === 'available' }),
});

export type CacheState = z.infer<typeof evidence.schema>;
