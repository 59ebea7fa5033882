import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

/** A function behind the API, with its counts for the periods in which requests failed. */
const behindSchema = z.object({
  name: z.string(),
  /** It is the one that the service runs on. */
  own: z.boolean(),
  invocations: z.number(),
  errors: z.number(),
  throttles: z.number(),
});

export const evidence = defineEvidence({
  settings: { 'api-gateway': 'apiGateway' },
  schema: z.object({
    kind: z.literal('api-gateway'),
    type: z.enum(['rest', 'http']),
    id: z.string(),
    name: z.string().optional(),
    stage: z.string(),
    /** It is of the past, when the stage's limits and the deployment that it served are not known. */
    past: z.boolean().optional(),
    /** In requests a second: the stage's, and the lowest that a single route has. */
    rateLimit: z.number().optional(),
    routeRateLimit: z.number().optional(),
    /** The most requests a second, over the last periods that had 4xx answers. */
    peakRate: z.number().optional(),
    /** Present while it answers 5xx more than usual. The counts are of the last periods in which it did. */
    failing: z
      .object({
        since: z.string(),
        errors: z.number(),
        requests: z.number(),
        /** Its 4xx answers. */
        refusals: z.number(),
        functions: z.array(behindSchema),
        /** `functions` is all that is behind it. Absent where its integrations could not be read. */
        allSeen: z.boolean().optional(),
        /** The policy of the service's function does not let this API invoke it. */
        forbidden: z.boolean().optional(),
        /** The timeout of an integration, where requests waited for all of it. */
        timeoutMs: z.number().optional(),
      })
      .optional(),
  }),
});
