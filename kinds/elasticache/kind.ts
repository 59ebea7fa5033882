import type { KindConfig } from '../../shared/config/kind-config.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { nameIn } from '../../shared/resources/resource-name.ts';
import { cacheAtHost } from './host.ts';
import { lockName } from './target.ts';

export const config = {} satisfies KindConfig;

export const describe: Describe = {
  nameOfHost(host) {
    const cache = cacheAtHost(host);
    return cache && nameIn(lockName(cache.id), { endpoint: cache.place });
  },
};
