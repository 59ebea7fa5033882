import * as z from 'zod';
import { storedCauseSchema } from './causes.ts';

const confidenceSchema = z.enum(['confirmed', 'suspected']);

/** Points at one value in one piece of evidence. */
export const citationSchema = z.object({
  /** The evidence's id. */
  evidence: z.string(),
  /** A dotted path from the evidence's root, such as `data.patterns.0.count`. */
  path: z.string(),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  /** What the value shows, in a few words. */
  note: z.string(),
});

export const diagnosisSchema = z.object({
  cause: storedCauseSchema,
  /** A dependency's name, or a service's. */
  subject: z.string(),
  confidence: confidenceSchema,
  summary: z.string(),
  by: z.enum(['rules', 'model']),
  citations: z.array(citationSchema),
  /** Likeliest first. */
  alternatives: z.array(
    z.object({ cause: storedCauseSchema, subject: z.string(), confidence: confidenceSchema, summary: z.string() }),
  ),
  ruledOut: z.array(
    z.object({ cause: storedCauseSchema, subject: z.string(), reason: z.string(), evidence: z.string().optional() }),
  ),
  gaps: z.array(z.object({ evidence: z.string().optional(), reason: z.string(), nextCheck: z.string() })),
});

export type Citation = z.infer<typeof citationSchema>;
export type Diagnosis = z.infer<typeof diagnosisSchema>;
