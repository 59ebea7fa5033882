import * as z from 'zod';
import { dataSchema, evidenceSchema, observationSchema, type Tool } from './evidence.ts';

// What a reader takes. A later version may have stored a tool or a kind of data that this one does not know.

const unknownSchema = z.object({
  kind: z.literal('unknown'),
  was: z.string(),
  fields: z.record(z.string(), z.unknown()),
});

/** Data that does not pass as its kind is kept whole under a kind that no rule reads. */
const storedDataSchema = z.union([
  dataSchema,
  unknownSchema,
  z
    .looseObject({ kind: z.string() })
    .transform(({ kind, ...fields }) => ({ kind: 'unknown' as const, was: kind, fields })),
]);

export const storedToolSchema: z.ZodType<Tool | (string & {}), string> = z.string();
const tolerated = { tool: storedToolSchema, data: storedDataSchema.optional() };

export const storedObservationSchema = observationSchema.extend(tolerated);
export const storedEvidenceSchema = evidenceSchema.extend(tolerated);
