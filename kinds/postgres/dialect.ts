import type { Dialect } from '../../functions/probes/probe.ts';
import { checkQuery } from './sql/check-query.ts';

export const dialect: Dialect = {
  type: 'postgres',
  engine: 'PostgreSQL',
  views: ['pg_stat_activity', 'pg_locks'],
  check: checkQuery,
};
