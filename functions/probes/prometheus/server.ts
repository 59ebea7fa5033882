import { unescape as percentDecoded } from 'node:querystring';
import * as z from 'zod';
import type { Needs } from '../../../shared/aws/needs.ts';
import type { PrometheusMetric } from '../../../shared/config/metric.ts';
import { readSecret, secretNeeds } from '../../aws/secrets.ts';

export type Server = Pick<PrometheusMetric, 'prometheus' | 'token' | 'secret' | 'inVpc'>;

export interface Login {
  readonly authorization?: string;
  /** What no message may repeat. */
  readonly secrets: readonly string[];
}

const storedLoginSchema = z.union([
  z.object({ username: z.string(), password: z.string() }),
  z.object({ token: z.string() }),
]);

export function needsOf({ secret, inVpc }: Server): Needs {
  return { ...(secret && secretNeeds(secret)), ...(inVpc ? { vpc: true } : { internet: true }) };
}

/** Safe to show. People also paste the address of the API, or of the page that they had open. */
export function addressOf({ prometheus }: Server): string {
  const { origin, pathname } = new URL(prometheus);
  return origin + pathname.replace(/(?:\/api\/v1(?:\/query(?:_range)?)?|\/graph)?\/?$/, '');
}

export async function loginOf({ prometheus, token, secret }: Server): Promise<Login> {
  const { username, password } = new URL(prometheus);
  if (username || password) return basic(percentDecoded(username), percentDecoded(password));
  const text = (secret ? await readSecret(secret) : (token ?? '')).trim();
  if (!text.startsWith('{')) return text ? bearer(text) : { secrets: [] };
  const stored = storedLoginSchema.safeParse(jsonIn(text)).data;
  if (!stored) throw new Error('its secret must be a token, or JSON with a token or with a username and a password');
  return 'token' in stored ? bearer(stored.token) : basic(stored.username, stored.password);
}

/** Nothing for broken JSON, whose error would quote the text. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function basic(username: string, password: string): Login {
  const encoded = Buffer.from(`${username}:${password}`).toString('base64');
  return { authorization: `Basic ${encoded}`, secrets: [encoded, password || username] };
}

function bearer(given: string): Login {
  const token = given.replace(/^Bearer +/i, '');
  return { authorization: `Bearer ${token}`, secrets: [token] };
}
