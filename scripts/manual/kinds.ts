import * as z from 'zod';
import { elastiCacheKeys } from '../../kinds/elasticache/cache.ts';
import { KINDS } from '../../kinds/list.ts';
import { rdsKeys } from '../../kinds/rds/database.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { actionKeyTables, ownKeysTable } from './kind-keys.ts';
import { examplesOf, type Kind, partsOf } from './kind-parts.ts';
import { rightsTable } from './kind-rights.ts';
import type { Tables } from './table.ts';

/** These kinds are no dependency themselves: they add keys to a database or a cache. */
const ADDED_KEYS: Partial<Record<Kind, KindConfig>> = {
  rds: { dependency: z.object(rdsKeys) },
  elasticache: { dependency: z.object(elastiCacheKeys) },
};

/** Kinds whose rights a page lists besides its own, so that its reader needs no second page. */
const COMPANIONS: Partial<Record<Kind, readonly Kind[]>> = {
  postgres: ['rds'],
  mysql: ['rds'],
  redis: ['elasticache'],
  'auto-scaling': ['load-balancer'],
};

async function tablesOf(kind: Kind): Promise<Tables> {
  const parts = await partsOf(kind);
  const companions = await Promise.all((COMPANIONS[kind] ?? []).map(partsOf));
  return {
    [`${kind}-keys`]: () => ownKeysTable(ADDED_KEYS[kind] ?? parts.config),
    [`${kind}-rights`]: () => rightsTable([parts, ...companions], examplesOf(kind)),
    ...actionKeyTables(parts.config),
  };
}

/** What the pages in docs/kinds take from the code: `ecs-keys`, `ecs-scale-keys`, `ecs-rights`. */
export const KIND_TABLES: Tables = Object.assign({}, ...(await Promise.all(KINDS.map(tablesOf))));
