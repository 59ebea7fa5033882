import { expect, it } from 'vitest';
import { storeThatSays } from '../../../shared/logs/stores.ts';

it.each([
  ['Too many connections', 'mysql'],
  ["OperationalError: (2006, '')", 'mysql'],
  ['Error 1205 (HY000): try again', 'mysql'],
  ['FATAL: too many connections for role "shop"', 'postgres'],
  ['job warm_redis failed: psycopg2.InterfaceError: cursor already closed', 'postgres'],
  ['column "total" does not exist', 'postgres'],
  ['redis.exceptions.ConnectionError: Too many connections', 'redis'],
  ["READONLY You can't write against a read only replica.", 'redis'],
  ['MongoNetworkError: connection 4 closed', 'mongodb'],
  ['OperationalError: database is locked', 'sqlite'],
  ['ORA-00018: maximum number of sessions exceeded', 'oracle'],
  ['kafka.connect.errors.ConnectException: java.sql.SQLException: closed', undefined],
  ['could not redistribute the work', undefined],
  ['connect ECONNREFUSED 10.0.0.1:80', undefined],
])('"%s" comes from %s', (text, type) => {
  expect(storeThatSays(text)?.type).toBe(type);
});
