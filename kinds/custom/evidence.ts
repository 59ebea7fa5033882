import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

const answerSchema = z.object({
  result: z.enum(['pass', 'warn', 'fail']),
  /** What a failure confirms. */
  cause: z.string(),
  /** The check's own words. */
  said: z.string(),
  facts: z.array(z.object({ name: z.string(), value: z.string() })),
  /** What a command printed after its first line. */
  details: z.string().optional(),
});

export type CheckAnswer = z.infer<typeof answerSchema>;

export const evidence = defineEvidence({ schema: answerSchema.extend({ kind: z.literal('custom') }) });
