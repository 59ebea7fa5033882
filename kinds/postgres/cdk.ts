import { defineCdk } from '../../infra/config/kind-cdk.ts';
import { writeDatabase } from '../rds/cdk.ts';
import { POSTGRES_PORT } from './url.ts';

export const cdk = defineCdk()({
  dependency: (given, stack) => (given.type === 'postgres' ? writeDatabase(given, POSTGRES_PORT, stack) : undefined),
});
