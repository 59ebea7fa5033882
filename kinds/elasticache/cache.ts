import { isDeployTimeValue, text } from '../../shared/config/values.ts';
import type { Description, TrailMatch } from '../../shared/resources/description.ts';
import { cacheTargetOf, lockName } from './target.ts';

// ElastiCache is no dependency of its own: a cache takes this key, and this description.

export const elastiCacheKeys = {
  elasticache: text
    .refine((id) => !/[./]/.test(id) || isDeployTimeValue(id), 'must be an id or an ARN; an endpoint goes under host')
    .refine(
      (id) => cacheTargetOf(id).forms.length > 0,
      'must be the ARN of a replication group, a cluster or a serverless cache',
    )
    .optional()
    .describe("A replication group's or a cluster's id, a serverless cache's name, or the ARN of one."),
};

const ID_PARAMETERS = ['replicationGroupId', 'cacheClusterId', 'serverlessCacheName'];

/** A cache's description with what ElastiCache knows of it. Its metrics go by its members, so `state.ts` reads them. */
export function onElastiCache(cache: Description, id: string | undefined): Description {
  if (!id) return cache;
  const { name, region, account } = cacheTargetOf(id);
  const trail: TrailMatch = {
    name,
    region,
    source: 'elasticache',
    isIn: (parameter) => ID_PARAMETERS.some((key) => lockName(parameter(key).toLowerCase()) === lockName(name)),
  };
  return {
    ...cache,
    names: [{ name: lockName(name), region, account }, ...cache.names],
    onAws: true,
    region,
    trail: [trail, ...(cache.trail ?? [])],
  };
}
