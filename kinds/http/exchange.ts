import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { onDeadline } from '../../functions/probes/deadline.ts';
import { networkErrorOf } from '../../functions/probes/network-error.ts';
import type { NetworkError } from '../../shared/evidence/network.ts';
import { clip, span } from '../../shared/text.ts';

export const MAX_BODY_BYTES = 1024 * 1024;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** There can be both an answer and an error: a body can stall, and a redirect can lead out of bounds. */
export interface Exchange {
  readonly answer?: {
    readonly statusCode: number;
    readonly latencyMs: number;
    readonly body: string;
    readonly whole: boolean;
  };
  readonly error?: NetworkError;
}

interface ExchangeOptions {
  /** Where a redirect may lead. */
  readonly origins: ReadonlySet<string>;
  /** A redirect with this status is the answer, and is not followed. */
  readonly expectedStatus?: number;
  /** For everything together: connecting, redirects and the body. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** One GET on a fresh connection, bounded in time, size and reach. */
export async function exchange(first: URL, options: ExchangeOptions): Promise<Exchange> {
  const started = performance.now();
  const elapsed = () => Math.round(performance.now() - started);
  const timeout = new AbortController();
  const cancel = onDeadline(options.timeoutMs, options.signal, () => timeout.abort());
  let connected: true | undefined;
  const errorOf = (error: unknown, missing: string): NetworkError =>
    timeout.signal.aborted
      ? { kind: 'timeout', message: `${missing} in ${span(elapsed())}`, connected }
      : networkErrorOf(error);

  try {
    for (let url = first, redirects = 0; ; redirects++) {
      const response = await get(url, timeout.signal, () => {
        connected = true;
      });
      const statusCode = response.statusCode ?? 0;
      const { location } = response.headers;
      if (!location || !REDIRECTS.includes(statusCode) || statusCode === options.expectedStatus) {
        const { body, whole, error } = await readBody(response);
        const answer = { statusCode, latencyMs: elapsed(), body, whole };
        return error ? { answer, error: errorOf(error, 'the body did not end') } : { answer };
      }
      response.destroy();
      const next = nextHop(url, location, redirects, options.origins);
      if (typeof next === 'string') {
        const answer = { statusCode, latencyMs: elapsed(), body: '', whole: true };
        return { answer, error: { kind: 'redirect', message: next } };
      }
      url = next;
    }
  } catch (error) {
    return { error: errorOf(error, 'no answer') };
  } finally {
    cancel();
  }
}

// Not `fetch`, which refuses some ports and any URL with a password, and keeps connections that would hide a dead listener.
function get(url: URL, signal: AbortSignal, onConnect: () => void): Promise<IncomingMessage> {
  const request = url.protocol === 'https:' ? secureRequest : plainRequest;
  const headers = { 'user-agent': 'pizarra', accept: '*/*', 'accept-encoding': 'identity' };
  return new Promise((resolve, reject) => {
    request(url, { agent: false, headers, signal }, resolve)
      .on('socket', (socket) => socket.once('connect', onConnect))
      .on('error', reject)
      // An answer that switches protocols closes the request with neither a response nor an error.
      .on('close', () => reject(new Error('the connection closed with no answer')))
      .end();
  });
}

async function readBody(response: IncomingMessage) {
  const chunks: Buffer[] = [];
  const read = (whole: boolean, error?: unknown) => ({
    body: Buffer.concat(chunks).toString('utf8', 0, MAX_BODY_BYTES),
    whole,
    error,
  });
  let bytes = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) return read(false);
    }
    return read(true);
  } catch (error) {
    return read(false, error);
  }
}

/** The URL to ask next, or why it is not asked. */
function nextHop(from: URL, location: string, redirects: number, origins: ReadonlySet<string>): URL | string {
  if (redirects >= MAX_REDIRECTS) return `more than ${MAX_REDIRECTS} redirects`;
  if (!URL.canParse(location, from.href)) return 'its Location is not a URL';
  const next = new URL(location, from);
  if (/^https?:$/.test(next.protocol) && origins.has(next.origin)) return next;
  return `${clip(`${next.protocol}//${next.host}`, 200)} is not a configured origin`;
}
