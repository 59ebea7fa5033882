import { secretNeeds } from '../../functions/aws/secrets.ts';
import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { cacheAtHost } from '../elasticache/host.ts';
import { readRedisUrl } from './url.ts';

/** A cache with nowhere to connect to is watched from outside, by its state and metrics. */
export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'redis')
    .filter(([, { url, secret, host }]) => url || secret || host)
    .map(([name, dependency]) => redisProbe(name, dependency));

export function redisProbe(name: string, dependency: DependencyOf<'redis'>): Probe {
  const { secret, elasticache, url, host = readRedisUrl(url)?.host ?? '' } = dependency;
  return {
    key: `dependency:${name}`,
    subject: name,
    // ElastiCache has no public addresses.
    needs: { vpc: elasticache || cacheAtHost(host) ? true : 'if-any', ...(secret && secretNeeds(secret)) },
    look: async ({ signal }) => (await import('./look.ts')).lookAt(dependency, signal),
  };
}
