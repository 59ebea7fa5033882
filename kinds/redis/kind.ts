import * as z from 'zod';
import { crossCheck } from '../../shared/config/cross-check.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { host, isDeployTimeValue, port, text } from '../../shared/config/values.ts';
import type { Describe, Description } from '../../shared/resources/description.ts';
import { namesBySecret, secretTrail } from '../../shared/resources/secret.ts';
import { elastiCacheKeys, onElastiCache } from '../elasticache/cache.ts';
import { REDIS_PORT, readRedisUrl } from './url.ts';

const url = z.string().refine((value) => isDeployTimeValue(value) || readRedisUrl(value), {
  error: 'must be like redis://user:password@host:6379, with any / ? # in the password percent-encoded',
});

const saysWhere = crossCheck<{ url?: string; secret?: string; host?: string; elasticache?: string }>(
  ['url', 'secret', 'host', 'elasticache'],
  ({ url, secret, host, elasticache }, complain) => {
    if (!(url || secret || host || elasticache)) complain([], 'needs a url or, on AWS, a secret or elasticache');
  },
);

export const config = {
  dependency: z
    .strictObject({
      type: z.literal('redis'),
      url: url.optional().describe('A `redis://` or `valkey://` URL. For TLS, `rediss://` or `valkeys://`.'),
      secret: text.optional().describe('A Secrets Manager secret: an auth token, a URL, or JSON with a password.'),
      host: host.optional().describe('Overrides the host in the URL or the secret.'),
      port: port.optional().describe(`Overrides the port. Default: ${REDIS_PORT}.`),
      tls: z.boolean().optional().describe('Turns TLS on or off, whatever the URL or the secret says.'),
      ...elastiCacheKeys,
    })
    .check(saysWhere),
} satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'redis') return undefined;
    const { secret, elasticache } = dependency;
    const url = readRedisUrl(dependency.url);
    const host = dependency.host ?? url?.host;
    const bySecret = secret ? namesBySecret(secret) : [];
    const cache: Description = {
      role: 'cache',
      names: host ? [{ host, port: dependency.port ?? url?.port ?? REDIS_PORT }] : bySecret,
      onAws: secret !== undefined,
      trail: secretTrail(secret),
      nextChecks: {
        'access-denied': "Log in with the service's own credentials, and read ACL LOG.",
        'dependency-slow': 'Read SLOWLOG GET, and look in CLIENT LIST for writes that wait (flag b).',
        'database-read-only': 'Run INFO replication at the address that the service writes to.',
        'database-connections-exhausted': 'See in CLIENT LIST who holds the connections.',
        'database-replication-lag': 'Run INFO replication on the primary and on the replica.',
      },
    };
    return onElastiCache(cache, elasticache);
  },
};
