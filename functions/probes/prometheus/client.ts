import * as http from 'node:http';
import * as https from 'node:https';
import * as z from 'zod';
import type { Points } from '../../../shared/evidence/metrics.ts';
import { MARK } from '../../../shared/redaction/spans.ts';
import { clip, oneLine, size } from '../../../shared/text.ts';
import { describeNetworkError, networkErrorOf } from '../network-error.ts';
import { addressOf, jsonIn, loginOf, type Server } from './server.ts';

export const MAX_ANSWER_BYTES = 4 * 1024 * 1024;
/** Less than a probe's deadline, so that Prometheus gives up first and says so. */
const QUERY_TIMEOUT = '15s';
/** Many services share one Prometheus, which everyone else is also asking during an outage. */
const AT_ONCE = { maxSockets: 6 };
const TRANSPORTS = {
  plain: { get: http.get, agent: new http.Agent(AT_ONCE) },
  secure: { get: https.get, agent: new https.Agent(AT_ONCE) },
};

const HINTS: Record<number, string> = {
  401: 'Give it a user and password, a token or a secret that it accepts',
  403: 'These credentials may not query it',
  404: 'If it is served under a path, put that in the URL',
};

const failureSchema = z.object({ status: z.literal('error'), error: z.string() });
const successSchema = z.object({
  status: z.literal('success'),
  warnings: z.array(z.string()).nullish(),
  data: z.object({
    result: z
      .array(
        z.object({
          metric: z.record(z.string(), z.string()).default({}),
          // A native histogram has none.
          values: z.array(z.tuple([z.number(), z.string()])).default([]),
        }),
      )
      .nullable(),
  }),
});

/** In seconds. */
export interface Range {
  readonly start: number;
  readonly end: number;
  readonly step: number;
}

export interface Row {
  readonly labels: Readonly<Record<string, string>>;
  /** Without those that are NaN or infinite. */
  readonly points: Points;
}

export interface Answer {
  readonly rows: readonly Row[];
  readonly warnings: readonly string[];
}

/** One range query. Its errors are sentences for a person, and hold no credentials. */
export async function queryRange(server: Server, query: string, range: Range, signal: AbortSignal): Promise<Answer> {
  const address = addressOf(server);
  const { authorization, secrets } = await loginOf(server);
  const safe = (text: string) => clip(oneLine(secrets.reduce((rest, one) => rest.replaceAll(one, MARK), text)), 300);
  const refusal = (words: string) => new Error(`Prometheus at ${address} ${words}`);

  const url = new URL(`${address}/api/v1/query_range${new URL(server.prometheus).search}`);
  for (const [key, value] of Object.entries({ query, ...range, timeout: QUERY_TIMEOUT })) {
    url.searchParams.set(key, String(value));
  }
  const { status, body } = await download(url, authorization, signal).catch((error: unknown) => {
    throw refusal(signal.aborted ? 'did not answer in time' : describeNetworkError(networkErrorOf(error)));
  });
  if (body === undefined) {
    throw refusal(`sent more than ${size(MAX_ANSWER_BYTES)}. Ask for fewer series, with sum by (...) or topk`);
  }

  const json = jsonIn(body);
  const failure = failureSchema.safeParse(json).data;
  if (failure) throw refusal(`refused the query: ${safe(failure.error)}`);
  const success = successSchema.safeParse(json).data;
  if (!success || status >= 300) throw refusal(wordsFor(status));
  const rows = (success.data.result ?? []).map(({ metric, values }) => ({
    labels: metric,
    points: values
      .map(([at, value]): Points[number] => [at, Number(value)])
      .filter(([, value]) => Number.isFinite(value)),
  }));
  return { rows, warnings: (success.warnings ?? []).slice(0, 5).map(safe) };
}

/** A proxy's page is not quoted, as it may repeat the request. */
function wordsFor(status: number): string {
  if (status < 300) return 'answered, but not as its API does. Check the URL';
  if (status < 400) return `answered with a redirect (HTTP ${status}), which is never followed. Give its final address`;
  return [`answered HTTP ${status}`, HINTS[status] ?? []].flat().join('. ');
}

// Not `fetch`, which refuses some ports and cannot limit its connections.
async function download(url: URL, authorization: string | undefined, signal: AbortSignal) {
  const { get, agent } = url.protocol === 'https:' ? TRANSPORTS.secure : TRANSPORTS.plain;
  const headers = { 'user-agent': 'pizarra', accept: 'application/json', ...(authorization && { authorization }) };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    get(url, { agent, headers, signal }, resolve).on('error', reject);
  });
  const status = response.statusCode ?? 0;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) return { status };
    chunks.push(chunk);
  }
  return { status, body: Buffer.concat(chunks).toString() };
}
