import * as z from 'zod';
import { readSecret } from '../../functions/aws/secrets.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { isServerlessHost } from '../elasticache/host.ts';
import { REDIS_PORT, readRedisUrl } from './url.ts';

/** Where to connect, and as whom. */
export interface Login {
  readonly host: string;
  readonly port: number;
  readonly tls: boolean;
  readonly user?: string;
  readonly password?: string;
}

const word = z.string().min(1).optional();
const jsonSchema = z.object({
  url: word,
  host: word,
  port: z.coerce.number().int().min(1).max(65_535).optional(),
  tls: z.boolean().optional(),
  username: word,
  password: word,
  authToken: word,
  auth_token: word,
});

export async function resolveLogin(dependency: DependencyOf<'redis'>): Promise<Login> {
  return loginOf(dependency, dependency.secret ? parseSecret(await readSecret(dependency.secret)) : {});
}

export function loginOf(dependency: DependencyOf<'redis'>, secret: Partial<Login>): Login {
  const url = readRedisUrl(dependency.url);
  const host = dependency.host ?? url?.host ?? secret.host;
  if (!host) throw new Error('the cache has no host: set "host" beside its secret');
  // A managed password does not cross a network in clear unless something says that it may.
  const guarded = secret.password !== undefined && !['localhost', '127.0.0.1', '::1'].includes(host);
  return {
    host,
    port: dependency.port ?? url?.port ?? secret.port ?? REDIS_PORT,
    tls: dependency.tls ?? url?.tls ?? secret.tls ?? (guarded || isServerlessHost(host)),
    user: secret.user ?? url?.user,
    password: secret.password ?? url?.password,
  };
}

/** Reads a plain auth token, a URL, or JSON. Its errors never quote the secret. */
export function parseSecret(written: string): Partial<Login> {
  const text = written.trim();
  if (!text) throw new Error("the cache's secret is empty");
  if (text.startsWith('{')) return fromJson(text);
  return /^[a-z]+:\/\//i.test(text) ? fromUrl(text) : { password: text };
}

function fromUrl(text: string): Partial<Login> {
  const url = readRedisUrl(text);
  if (!url) throw new Error("the URL in the cache's secret is not like redis://user:password@host:6379");
  const { host, port, tls, user, password } = url;
  return { host, port, tls, user, password };
}

function fromJson(text: string): Partial<Login> {
  const json = readJson(text);
  const password = json?.password ?? json?.authToken ?? json?.auth_token;
  if (!json || !(password || json.url || json.host)) {
    throw new Error('the cache\'s secret is not JSON with a "password", an "authToken" or a "url"');
  }
  const url = json.url ? fromUrl(json.url) : {};
  return {
    host: json.host ?? url.host,
    port: json.port ?? url.port,
    tls: json.tls ?? url.tls,
    user: json.username ?? url.user,
    password: password ?? url.password,
  };
}

function readJson(text: string) {
  try {
    return jsonSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the secret.
    return undefined;
  }
}
