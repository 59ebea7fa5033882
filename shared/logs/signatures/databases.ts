import { STORES } from '../stores.ts';

export const DATABASE_PORTS = STORES.flatMap(({ database, ports }) => (database ? ports : []));
