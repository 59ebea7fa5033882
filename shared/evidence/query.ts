import * as z from 'zod';

/** The answer to a model's query. */
export const queryDataSchema = z.object({
  kind: z.literal('query'),
  columns: z.array(z.string()),
  rows: z.array(z.array(z.json())),
  truncated: z.boolean(),
});
