import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { isDeployTimeValue, text } from '../../shared/config/values.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { databaseKeys, describeDatabase, saysWhere, unblockKeys, unblockTraits } from '../database/config.ts';
import { POSTGRES_PORT, readPostgresUrl } from './url.ts';

const url = z.string().refine((value) => isDeployTimeValue(value) || readPostgresUrl(value), {
  error: 'must be like postgres://user:password@host:5432/database, with any / ? # in the password percent-encoded',
});

export const config = {
  dependency: z
    .strictObject({
      type: z.literal('postgres'),
      url: url.optional().describe('Where to connect, and as whom.'),
      ...databaseKeys,
      tables: z.array(text).default([]).describe('Your tables that a model may query.'),
    })
    .check(saysWhere),
  actions: [z.strictObject({ type: z.literal('postgres-terminate-blockers'), ...unblockKeys })],
} satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'postgres') return undefined;
    const { url, secret, tables } = dependency;
    return {
      ...describeDatabase(dependency, {
        usualPort: POSTGRES_PORT,
        url: readPostgresUrl(url ?? ''),
        metrics: [['TransactionLogsGeneration', 'Average', 'other']],
      }),
      queries: url || secret ? { tables } : undefined,
      nextChecks: {
        'pool-exhausted': "Look at the pool's size, and at who holds its connections (pg_stat_activity).",
        'database-slow': 'Look at the longest queries in pg_stat_activity, and at their plans.',
        'database-replication-lag': 'Look at pg_stat_replication on the primary.',
      },
    };
  },
  actions: { 'postgres-terminate-blockers': unblockTraits('postgres') },
};
