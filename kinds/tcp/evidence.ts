import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { networkErrorSchema } from '../../shared/evidence/network.ts';

export const evidence = defineEvidence({
  schema: z.object({
    kind: z.literal('tcp'),
    address: z.string(),
    reachable: z.boolean(),
    latencyMs: z.number().optional(),
    /** The type of server that its first bytes gave away. */
    greetsAs: z.string().optional(),
    error: networkErrorSchema.optional(),
  }),
});
