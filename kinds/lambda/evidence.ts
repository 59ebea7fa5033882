import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

export const evidence = defineEvidence({
  settings: { 'logs:lambda': 'runsOn.lambda' },
  schema: z.object({
    kind: z.literal('lambda'),
    function: z.string(),
    alias: z.string().optional(),
    version: z.string(),
    state: z.string().optional(),
    timeoutSeconds: z.number().optional(),
    memoryMb: z.number().optional(),
    reservedConcurrency: z.number().optional(),
    /** Read only where it is throttled with nothing reserved. `peak` is the most of `unreserved` that was in use. */
    account: z
      .object({ limit: z.number().optional(), unreserved: z.number().optional(), peak: z.number().optional() })
      .optional(),
  }),
  report: (_data, ok) => ({ serving: ok !== false }),
});
