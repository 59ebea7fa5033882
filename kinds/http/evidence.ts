import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { isTlsMismatch, networkErrorSchema } from '../../shared/evidence/network.ts';

/** An endpoint of the service (`check_service`) or a dependency (`check_dependency`). */
export const evidence = defineEvidence({
  schema: z.object({
    kind: z.literal('http'),
    url: z.string(),
    /** The server answered, with any status. */
    reachable: z.boolean(),
    ok: z.boolean(),
    statusCode: z.number().optional(),
    /** Only where there was an answer. */
    latencyMs: z.number().optional(),
    error: networkErrorSchema.optional(),
    /** The expectations that the answer missed. */
    unmet: z.array(z.enum(['status', 'latency', 'body'])),
    /** The start of the body, kept when the check failed. */
    body: z.string().optional(),
  }),
  ownFault: ({ error, statusCode = 0, unmet }) =>
    isTlsMismatch(error) || (unmet.includes('status') && [401, 403].includes(statusCode)),
});
