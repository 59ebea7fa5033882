import { BAD_RELEASE, type Fault, frozen, HEALTHY, refusing, restartMends, stopped } from '../scenario.ts';
import { mysql, postgres, redis } from '../store-faults.ts';

export const RUBY_FAULTS: Fault[] = [
  {
    name: 'postgres-restarted',
    story: "PostgreSQL restarts and is well. The shop's pool keeps its dead connections.",
    expected: { ...restartMends('stale-connections'), asTcp: { causes: ['database-down'] } },
    stage: ({ stores }) => stores.db.restart(),
  },
  {
    name: 'postgres-read-only',
    story: 'PostgreSQL is made read-only. Only orders fail, which no endpoint checks.',
    expected: refusing('db', 'database-read-only'),
    byHand: true,
    stage: ({ stores }) => postgres.makeReadOnly(stores),
  },
  {
    name: 'mysql-stopped',
    story: 'MariaDB is killed.',
    expected: stopped('catalog'),
    stage: ({ stores }) => mysql.stop(stores),
  },
  {
    name: 'mysql-password',
    story: "The shop's password for MariaDB is changed. Pizarra's still works.",
    expected: refusing('catalog', 'database-auth-failure'),
    stage: ({ stores }) => mysql.changePassword(stores),
  },
  {
    name: 'redis-frozen',
    story: 'Redis is suspended, and its port stays open.',
    expected: frozen('cache', { unaddressed: true }),
    stage: ({ stores }) => redis.freeze(stores),
  },
  {
    name: 'redis-full',
    story: 'Another program takes every connection to Redis.',
    expected: refusing('cache', 'database-connections-exhausted'),
    stage: ({ stores }) => redis.useUpConnections(stores),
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
  {
    name: 'pool-leak',
    story: 'A rarely used route keeps its connections, until the pool has none left.',
    expected: restartMends('pool-exhausted'),
    stage: ({ customers }) => customers.send({ path: '/reports', copies: 3 }),
  },
  {
    name: 'disk-full',
    story: 'The disk for photos is full. It is not listed as a dependency.',
    expected: { causes: ['disk-full'] },
    byHand: true,
    stage: (shop) => shop.fillDisk(),
  },
  {
    name: 'missing-variable',
    story: 'With no release, the shop restarts without one of its environment variables.',
    expected: { causes: ['configuration-error'] },
    stage(shop) {
      shop.env.CATALOG_URL = undefined;
      return shop.failToStart();
    },
  },
  {
    name: 'release-missing-module',
    story: 'A release requires a gem that is not installed, and cannot start.',
    expected: BAD_RELEASE,
    stage(shop) {
      shop.ship(['require "pg"', 'require "pg"\nrequire "money"']);
      return shop.failToStart();
    },
  },
  {
    name: 'bad-release-late',
    story: 'A release caches the banner for seven minutes as it starts, and throws once that has expired.',
    expected: BAD_RELEASE,
    async stage(shop) {
      await shop.release([' || "Welcome"', '.upcase'], ['HELD = []', 'HELD = []\nCACHE.setex("banner", 420, "Hello")']);
      if ((await shop.customers.come(7)).failures > 0) throw new Error('the release failed too early');
      await shop.stores.cache.run('EXPIRE banner 0');
    },
  },
  {
    name: 'release-then-redis-replica',
    story: 'A minute after a harmless release, Redis becomes a replica.',
    expected: refusing('cache', 'database-read-only'),
    stage: (shop) => shop.releaseHarmlessly().then(() => redis.demote(shop.stores)),
  },
  {
    name: 'fault-ended',
    story: 'MariaDB was down for two minutes. It has been back for eight, and every request since was served.',
    ...HEALTHY,
    minutes: 8,
    async stage({ stores, customers }) {
      await stores.catalog.kill();
      const { failures } = await customers.come(2);
      await stores.catalog.start();
      if (failures === 0) throw new Error('no request failed while MariaDB was down');
    },
  },
];
