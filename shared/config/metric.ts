import * as z from 'zod';
import { SIGNALS } from '../evidence/metrics.ts';
import { crossCheck } from './cross-check.ts';
import { either } from './either.ts';
import { httpUrl, inVpc, text } from './values.ts';

/** Encoded, it must fit a URL that proxies accept. */
const LONGEST_QUERY = 2000;

const meaning = {
  signal: z
    .enum(SIGNALS)
    .default('other')
    .describe(
      'What it measures: `latency`, `errors`, `availability`, `requests`, `cpu`, `memory`, `throttles` or `other`.',
    ),
  subject: text.optional().describe('The dependency or called service that it describes. Default: this service.'),
};

const cloudWatchMetricSchema = z.strictObject({
  namespace: text.describe('The CloudWatch namespace.'),
  name: text.describe("The metric's name."),
  dimensions: z.record(z.string(), text).default({}).describe("The metric's dimensions, by name."),
  statistic: text.default('Average').describe('A CloudWatch statistic, such as `Sum` or `p99`.'),
  ...meaning,
});

const prometheusMetricSchema = z
  .strictObject({
    prometheus: httpUrl.describe(
      "The server's URL, with any path prefix. For basic authentication, write `https://USER:PASSWORD@HOST`.",
    ),
    query: text
      .max(LONGEST_QUERY, 'is too long. Make it a recording rule, and name that')
      .describe('PromQL, up to 2,000 characters.'),
    name: text
      .max(60, 'may have at most 60 characters')
      .optional()
      .describe('What the evidence calls it. Default: its signal.'),
    ...meaning,
    token: text.optional().describe('A bearer token.'),
    secret: text
      .optional()
      .describe(
        'A Secrets Manager secret. It holds a token, or JSON with `token`, or JSON with `username` and `password`.',
      ),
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
