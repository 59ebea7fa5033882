import { defineCdk } from '../../infra/config/kind-cdk.ts';
import { writeDatabase } from '../rds/cdk.ts';
import { MYSQL_PORT } from './url.ts';

export const cdk = defineCdk()({
  dependency: (given, stack) => (given.type === 'mysql' ? writeDatabase(given, MYSQL_PORT, stack) : undefined),
});
