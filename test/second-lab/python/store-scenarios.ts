import { ORDER } from '../customers.ts';
import { type Fault, frozen, refusing, restartMends, stopped } from '../scenario.ts';
import { mysql, postgres, redis } from '../store-faults.ts';

const POSTGRES: Fault[] = [
  {
    name: 'postgres-stopped',
    story: 'PostgreSQL is shut down.',
    expected: stopped('db'),
    stage: ({ stores }) => postgres.stop(stores),
  },
  {
    name: 'postgres-frozen',
    story: 'PostgreSQL is suspended. Workers hang on it until gunicorn replaces them, and the new ones cannot connect.',
    expected: frozen('db'),
    minutes: 5,
    stage: ({ stores }) => postgres.freeze(stores),
  },
  {
    name: 'postgres-full',
    story: 'A reports job takes every connection to PostgreSQL.',
    expected: { causes: ['database-connections-exhausted'], subject: 'db' },
    stage: ({ stores }) => postgres.useUpConnections(stores),
  },
  {
    name: 'postgres-read-only',
    story: 'PostgreSQL is made read-only. Only orders fail, which no endpoint checks.',
    expected: refusing('db', 'database-read-only'),
    stage: ({ stores }) => postgres.makeReadOnly(stores),
  },
  {
    name: 'postgres-password',
    story: "The shop's password for PostgreSQL is changed. Pizarra's still works.",
    expected: { causes: ['database-auth-failure'], subject: 'db' },
    stage: ({ stores }) => postgres.changePassword(stores),
  },
  {
    name: 'postgres-locked',
    story: 'Someone locks the orders and walks away. The shop sees only its statement timeout.',
    expected: {
      causes: ['database-lock-contention'],
      subject: 'db',
      proposals: ['unblock-db'],
      asTcp: { causes: ['database-slow'], unaddressed: true },
    },
    meanwhile: [ORDER],
    stage: ({ stores }) => postgres.lockOrders(stores),
  },
  {
    name: 'dropped-column',
    story: 'A column that the shop reads is dropped.',
    expected: { causes: ['schema-mismatch'], subject: 'db', orShop: true },
    stage: ({ stores }) => postgres.dropColumn(stores),
  },
];

const MYSQL: Fault[] = [
  {
    name: 'mysql-stopped',
    story: 'MariaDB is killed.',
    expected: stopped('catalog'),
    stage: ({ stores }) => mysql.stop(stores),
  },
  {
    name: 'mysql-frozen',
    story: 'MariaDB is suspended, and its port stays open.',
    expected: frozen('catalog', { unaddressed: true }),
    stage: ({ stores }) => mysql.freeze(stores),
  },
  {
    name: 'mysql-full',
    story: 'A reports job takes every connection to MariaDB. Only orders need a new one.',
    expected: refusing('catalog', 'database-connections-exhausted'),
    byHand: true,
    stage: ({ stores }) => mysql.useUpConnections(stores),
  },
  {
    name: 'mysql-read-only',
    story: 'MariaDB is made read-only.',
    expected: refusing('catalog', 'database-read-only'),
    stage: ({ stores }) => mysql.makeReadOnly(stores),
  },
  {
    name: 'mysql-password',
    story: "The shop's password for MariaDB is changed. Pizarra's still works.",
    expected: refusing('catalog', 'database-auth-failure'),
    stage: ({ stores }) => mysql.changePassword(stores),
  },
  {
    name: 'mysql-locked',
    story: 'Someone updates a row of the stock, and does not commit.',
    expected: { ...refusing('catalog', 'database-lock-contention'), proposals: ['unblock-catalog'] },
    meanwhile: [ORDER],
    stage: ({ stores }) => mysql.lockStock(stores),
  },
  {
    name: 'mysql-sessions-killed',
    story: "MariaDB ends the shop's sessions and stays well. The shop's client does not connect again.",
    expected: {
      ...restartMends('stale-connections'),
      // An open port cannot tell a well server from one that drops every session.
      asTcp: { causes: ['database-down'] },
    },
    stage: ({ stores }) => mysql.endSessions(stores),
  },
];

const REDIS: Fault[] = [
  {
    name: 'redis-stopped',
    story: 'Redis is killed.',
    expected: stopped('cache'),
    stage: ({ stores }) => redis.stop(stores),
  },
  {
    name: 'redis-frozen',
    story: 'Redis is suspended, and its port stays open.',
    expected: frozen('cache', { unaddressed: true }),
    stage: ({ stores }) => redis.freeze(stores),
  },
  {
    name: 'redis-memory-full',
    story: 'Redis reaches maxmemory, and may evict nothing.',
    expected: refusing('cache', 'cache-memory-full'),
    stage: ({ stores }) => redis.fillMemory(stores),
  },
  {
    name: 'redis-replica',
    story: 'A failover leaves the Redis that the shop writes to as a replica.',
    expected: refusing('cache', 'database-read-only'),
    byHand: true,
    stage: ({ stores }) => redis.demote(stores),
  },
  {
    name: 'redis-cannot-save',
    story: 'Redis cannot save, and refuses writes with MISCONF.',
    expected: refusing('cache', 'database-read-only', 'database-storage-full', 'disk-full'),
    stage: ({ stores }) => redis.loseDisk(stores),
  },
  {
    name: 'redis-full',
    story: 'Another program takes every connection to Redis.',
    expected: refusing('cache', 'database-connections-exhausted'),
    stage: ({ stores }) => redis.useUpConnections(stores),
  },
  {
    name: 'redis-password',
    story: "The shop's password for Redis is changed. Pizarra's still works.",
    expected: refusing('cache', 'access-denied', 'database-auth-failure'),
    stage: ({ stores }) => redis.changePassword(stores),
  },
];

const RATES: Fault[] = [
  {
    name: 'rates-down',
    story: 'The API for shipping rates refuses connections.',
    expected: { causes: ['dependency-down'], subject: 'rates' },
    stage: async ({ stores }) => stores.rates.stop(),
  },
  {
    name: 'rates-slow',
    story: 'The API for shipping rates takes three seconds, and the shop waits one.',
    expected: { causes: ['dependency-slow'], subject: 'rates' },
    stage: async ({ stores }) => stores.rates.become('slow'),
  },
  {
    name: 'rates-limited',
    story: 'The API for shipping rates answers 429, while its health check passes.',
    expected: { causes: ['throttling', 'quota-exceeded'], subject: 'rates', orShop: true },
    byHand: true,
    stage: async ({ stores }) => stores.rates.become('limiting'),
  },
];

export const STORE_FAULTS = [...POSTGRES, ...MYSQL, ...REDIS, ...RATES];
