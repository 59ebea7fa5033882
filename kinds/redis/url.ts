import { readStoreUrl, type StoreUrl } from '../../shared/resources/url.ts';

export const REDIS_PORT = 6379;

export type RedisUrl = StoreUrl & { readonly host: string; readonly tls: boolean };

/** Gives nothing for text that is no URL of a Redis or Valkey server. */
export function readRedisUrl(text = ''): RedisUrl | undefined {
  const url = readStoreUrl(text, /^(?:redis|valkey)s?$/);
  if (!url?.host || url.port === 0 || !/^\d*$/.test(url.path ?? '')) return undefined;
  return { ...url, host: url.host, tls: url.scheme === 'rediss' || url.scheme === 'valkeys' };
}
