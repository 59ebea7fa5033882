import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { BYTE_RATE, MILLISECONDS, SECONDS } from '../../shared/metrics/units.ts';

export const evidence = defineEvidence({
  units: [
    [/^AWS\/RDS Aurora\w*Lag/, MILLISECONDS],
    [/^AWS\/RDS (?:(?:Read|Write)Latency|ReplicaLag)$/, SECONDS],
    [/^AWS\/RDS (?:TransactionLogsGeneration|(?:Read|Write|Network\w*)Throughput)$/, BYTE_RATE],
  ],
  schema: z.object({
    kind: z.literal('rds'),
    identifier: z.string(),
    cluster: z.boolean(),
    /** Not known of the past. */
    status: z.string().optional(),
    allocatedStorageGiB: z.number().optional(),
    maxConnections: z.number().optional(),
    securityGroups: z.array(z.string()).optional(),
    /** Newest first. */
    events: z.array(
      z.object({
        at: z.string(),
        message: z.string(),
        categories: z.array(z.string()),
        /** The instance that it is of, where that may have been a reader of the cluster. */
        member: z.string().optional(),
      }),
    ),
  }),
  report: ({ status }) => ({ serving: status === 'available' }),
});
