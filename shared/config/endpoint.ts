import * as z from 'zod';
import { count, httpUrl, inVpc, text } from './values.ts';

const expectation = z.strictObject({
  status: count.min(100).max(599).optional().describe('The status that passes. Default: any 2xx.'),
  maxLatencyMs: count.min(1).optional().describe('The slowest answer that passes, in milliseconds.'),
  bodyIncludes: text.optional().describe('Text that the body must have.'),
  bodyExcludes: text.optional().describe('Text that the body must not have.'),
});

export const endpointSchema = z.strictObject({
  url: httpUrl.describe('The URL to GET. A user and password in it are sent as basic authentication.'),
  expect: expectation.optional().describe('What a good answer looks like.'),
  inVpc,
});

export type Endpoint = z.infer<typeof endpointSchema>;
