import * as z from 'zod';
import { SIGNALS } from '../evidence/metrics.ts';
import { text } from './values.ts';

export const metricSchema = z.strictObject({
  namespace: text,
  name: text,
  dimensions: z.record(z.string(), text).default({}),
  statistic: text.default('Average'),
  signal: z.enum(SIGNALS).default('other'),
});

export type Metric = z.infer<typeof metricSchema>;
