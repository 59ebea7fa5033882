import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { isDeployTimeValue } from '../../shared/config/values.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { databaseKeys, describeDatabase, saysWhere, unblockKeys, unblockTraits } from '../database/config.ts';
import { adviceOnGreeting } from './greeting.ts';
import { MYSQL_PORT, readMysqlUrl } from './url.ts';

const url = z.string().refine((value) => isDeployTimeValue(value) || readMysqlUrl(value), {
  error: 'must be like mysql://user:password@host:3306/database, with any / ? # in the password percent-encoded',
});

export const config = {
  dependency: z
    .strictObject({
      type: z.literal('mysql'),
      url: url.optional().describe('Where to connect, and as whom.'),
      ...databaseKeys,
    })
    .check(saysWhere),
  actions: [
    z.strictObject({
      type: z.literal('mysql-terminate-blockers'),
      ...unblockKeys,
      url: url.optional().meta({ description: unblockKeys.url.description }),
    }),
  ],
} satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'mysql') return undefined;
    return {
      ...describeDatabase(dependency, { usualPort: MYSQL_PORT, url: readMysqlUrl(dependency.url ?? '') }),
      nextChecks: {
        'pool-exhausted': "Look at the pool's size, and at who holds its connections (SHOW PROCESSLIST).",
        'database-slow': 'Look at the longest queries in SHOW FULL PROCESSLIST, and at their plans.',
        'database-lock-contention': 'Look at SHOW FULL PROCESSLIST, and at SHOW ENGINE INNODB STATUS.',
        'database-replication-lag': 'Look at SHOW REPLICA STATUS on the replica.',
      },
    };
  },
  actions: { 'mysql-terminate-blockers': unblockTraits('mysql') },
  greeting(bytes) {
    const advice = adviceOnGreeting(bytes);
    return advice ? { type: 'mysql', advice } : undefined;
  },
};
