import { rmSync } from 'node:fs';
import { ORDER, SEARCH } from '../customers.ts';
import { BAD_RELEASE, type Fault, HEALTHY, refusing, restartMends, stopped } from '../scenario.ts';
import { mysql, postgres, redis } from '../store-faults.ts';

export const PHP_FAULTS: Fault[] = [
  {
    name: 'postgres-stopped',
    story: 'PostgreSQL is shut down.',
    expected: stopped('db'),
    stage: ({ stores }) => postgres.stop(stores),
  },
  {
    name: 'postgres-password',
    story: "The shop's password for PostgreSQL is changed. Pizarra's still works.",
    expected: { causes: ['database-auth-failure'], subject: 'db' },
    stage: ({ stores }) => postgres.changePassword(stores),
  },
  {
    name: 'mysql-full',
    story: 'A reports job takes every connection to MariaDB.',
    expected: refusing('catalog', 'database-connections-exhausted'),
    stage: ({ stores }) => mysql.useUpConnections(stores),
  },
  {
    name: 'mysql-locked',
    story: 'Someone updates a row of the stock, and does not commit.',
    expected: { ...refusing('catalog', 'database-lock-contention'), proposals: ['unblock-catalog'] },
    meanwhile: [ORDER],
    stage: ({ stores }) => mysql.lockStock(stores),
  },
  {
    name: 'dropped-column',
    story: 'A column of the catalog is dropped.',
    expected: { causes: ['schema-mismatch'], subject: 'catalog', orShop: true },
    stage: ({ stores }) => stores.catalog.sql('ALTER TABLE shop.products DROP COLUMN pack'),
  },
  {
    name: 'redis-stopped',
    story: 'Redis is killed.',
    expected: stopped('cache'),
    stage: ({ stores }) => redis.stop(stores),
  },
  {
    name: 'redis-memory-full',
    story: 'Redis reaches maxmemory, and may evict nothing.',
    expected: refusing('cache', 'cache-memory-full'),
    byHand: true,
    stage: ({ stores }) => redis.fillMemory(stores),
  },
  {
    name: 'killed',
    story: 'PHP-FPM is killed with its workers.',
    expected: restartMends('service-down'),
    stage: (shop) => shop.kill(),
  },
  {
    name: 'workers-stuck',
    story: 'A job keeps the search index locked, and every worker hangs on it.',
    expected: restartMends('workers-exhausted'),
    further: [SEARCH, SEARCH],
    minutes: 4,
    stage: (shop) => shop.lockSearchIndex(),
  },
  {
    name: 'memory-limit',
    story: "An export outgrows PHP's memory_limit.",
    expected: restartMends('out-of-memory'),
    further: [{ path: '/export' }],
    minutes: 4,
    byHand: true,
    stage: async () => undefined,
  },
  {
    name: 'missing-module',
    story: "With no release, a clean-up job deletes the libraries' loader, and PHP-FPM is restarted.",
    expected: { causes: ['missing-module'] },
    async stage(shop) {
      rmSync(shop.path('autoload.php'));
      await shop.start();
    },
  },
  {
    name: 'one-in-five',
    story: 'One order of five has a blank field, so its invoice throws.',
    expected: { causes: ['application-error'] },
    byHand: true,
    minutes: 14,
    stage: ({ stores }) => stores.db.sql('UPDATE orders SET item = NULL WHERE id = 4'),
  },
  {
    name: 'bad-release',
    story: 'A release calls a function that does not exist, on the storefront.',
    expected: BAD_RELEASE,
    stage: (shop) => shop.release(["'sold' => $sold", "'sold' => format_money($sold)"]),
  },
  {
    name: 'release-then-mysql-read-only',
    story: 'A minute after a harmless release, MariaDB is made read-only.',
    expected: refusing('catalog', 'database-read-only'),
    stage: (shop) => shop.releaseHarmlessly().then(() => mysql.makeReadOnly(shop.stores)),
  },
  {
    name: 'noise',
    story: 'A scanner asks for scripts that do not exist, a crawler makes PHP warn, and some customers hang up.',
    ...HEALTHY,
    further: [{ path: '/search' }, { ...SEARCH, leavesAfterMs: 30 }],
    stage: ({ customers }) => customers.scan(),
  },
];
