import * as z from 'zod';
import { SIGNALS } from '../evidence/metrics.ts';
import { crossCheck } from './cross-check.ts';
import { either } from './either.ts';
import { httpUrl, inVpc, text } from './values.ts';

/** Encoded, it must fit a URL that proxies accept. */
const LONGEST_QUERY = 2000;

const meaning = {
  signal: z.enum(SIGNALS).default('other'),
  subject: text.optional().describe('The dependency or called service that it describes; by default, this service.'),
};

const cloudWatchMetricSchema = z.strictObject({
  namespace: text,
  name: text,
  dimensions: z.record(z.string(), text).default({}),
  statistic: text.default('Average'),
  ...meaning,
});

const prometheusMetricSchema = z
  .strictObject({
    prometheus: httpUrl.describe("The server's address, with any path prefix. It may hold a user and a password."),
    query: text.max(LONGEST_QUERY, 'is too long. Make it a recording rule, and name that').describe('PromQL.'),
    name: text
      .max(60, 'may have at most 60 characters')
      .optional()
      .describe('What to call it; by default, its signal.'),
    ...meaning,
    token: text.optional().describe('A bearer token.'),
    secret: text
      .optional()
      .describe('A Secrets Manager secret that holds a bearer token, or JSON with a username and a password.'),
    inVpc,
  })
  .check(
    crossCheck(['prometheus', 'token', 'secret'], ({ prometheus, token, secret }, complain) => {
      const logins = [URL.canParse(prometheus) && new URL(prometheus).username, token, secret].filter(Boolean);
      if (logins.length > 1) complain([], 'has more than one of a user in its URL, a token and a secret. Keep one');
    }),
  );

export const metricSchema = either(cloudWatchMetricSchema, prometheusMetricSchema);

export type Metric = z.infer<typeof cloudWatchMetricSchema>;
export type PrometheusMetric = z.infer<typeof prometheusMetricSchema>;
