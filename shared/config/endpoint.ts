import * as z from 'zod';
import { count, httpUrl, inVpc, text } from './values.ts';

const expectation = z.strictObject({
  status: count.min(100).max(599).optional(),
  maxLatencyMs: count.min(1).optional(),
  bodyIncludes: text.optional(),
  bodyExcludes: text.optional(),
});

export const endpointSchema = z.strictObject({ url: httpUrl, expect: expectation.optional(), inVpc });

export type Endpoint = z.infer<typeof endpointSchema>;
