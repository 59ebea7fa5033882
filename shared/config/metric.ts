import * as z from 'zod';
import { SIGNALS } from '../evidence/metrics.ts';
import { text } from './values.ts';

export const metricSchema = z.strictObject({
  namespace: text,
  name: text,
  dimensions: z.record(z.string(), text).default({}),
  statistic: text.default('Average'),
  signal: z.enum(SIGNALS).default('other'),
  subject: text.optional().describe('The dependency or called service that it describes; by default, this service.'),
});

export type Metric = z.infer<typeof metricSchema>;
