import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { programNamed } from '../../../local/lab/find-program.ts';
import { SEARCH } from '../customers.ts';
import { type Fault, HEALTHY, restartMends } from '../scenario.ts';
import type { Shop } from '../shop.ts';
import { redis } from '../store-faults.ts';

const MEMORY_LIMIT_KB = 200_000;

/** Does what the kernel does in a container: SIGKILL for a process that passes its memory limit. */
function limitMemory(shop: Shop): void {
  const watch = setInterval(() => {
    try {
      for (const pid of shop.workers()) {
        const used = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
        if (Number(used) > MEMORY_LIMIT_KB) process.kill(pid, 'SIGKILL');
      }
    } catch {
      // The process ended while it was being read.
    }
  }, 20).unref();
  shop.stores.mendLater(() => clearInterval(watch));
}

export const SHOP_FAULTS: Fault[] = [
  {
    name: 'killed',
    story: 'gunicorn is killed with its workers.',
    expected: restartMends('service-down'),
    stage: (shop) => shop.kill(),
  },
  {
    name: 'pool-leak',
    story: 'A rarely used route keeps its connections, until no pool has one left.',
    expected: restartMends('pool-exhausted'),
    async stage({ customers }) {
      for (let round = 0; round < 5; round++) await customers.send({ path: '/reports', copies: 3 });
    },
  },
  {
    name: 'workers-stuck',
    story: 'A job keeps the search index locked. Every worker hangs on it, until gunicorn times it out.',
    expected: restartMends('workers-exhausted'),
    further: [SEARCH, SEARCH],
    meanwhile: [{ ...SEARCH, copies: 2 }],
    stage: (shop) => shop.lockSearchIndex(),
  },
  {
    name: 'worker-out-of-memory',
    story: 'An export outgrows the memory limit, and each worker that tries it is killed.',
    expected: restartMends('out-of-memory'),
    further: [{ path: '/export' }],
    minutes: 4,
    stage: async (shop) => limitMemory(shop),
  },
  {
    name: 'open-files',
    story: 'A route leaks files up to the limit. Then the shop cannot open a socket to its stores either.',
    expected: restartMends('file-descriptors-exhausted'),
    async stage(shop) {
      for (const pid of shop.workers()) execFileSync(programNamed('prlimit'), [`--pid=${pid}`, '--nofile=48']);
      await shop.customers.send({ path: '/feeds', copies: 12 });
    },
  },
  {
    name: 'disk-full',
    story: 'The disk for photos is full. It is not listed as a dependency.',
    expected: { causes: ['disk-full'] },
    byHand: true,
    stage: (shop) => shop.fillDisk(),
  },
  {
    name: 'unprobed-exception',
    story: 'An import blanks a field, and every invoice throws. No endpoint checks invoices.',
    expected: { causes: ['application-error'] },
    byHand: true,
    minutes: 6,
    stage: ({ stores }) => stores.db.sql('UPDATE orders SET item = NULL'),
  },
  {
    name: 'one-in-five',
    story: 'One product of five has a pack size of zero, so its page throws.',
    expected: { causes: ['application-error'] },
    byHand: true,
    minutes: 12,
    stage: ({ stores }) => stores.catalog.sql('UPDATE shop.products SET pack = 0 WHERE id = 3'),
  },
  {
    name: 'large-uploads',
    story: "Customers start to send photos over nginx's limit of one megabyte.",
    expected: { causes: ['payload-too-large'] },
    byHand: true,
    further: [{ path: '/photos', bytes: 2_500_000, copies: 2 }],
    minutes: 5,
    stage: async () => undefined,
  },
  {
    name: 'surge',
    story: 'Searches rise from one a minute to over a hundred, and every request queues behind them.',
    expected: { causes: ['traffic-surge'] },
    further: [{ ...SEARCH, copies: 160 }],
    minutes: 6,
    meanwhile: [{ ...SEARCH, copies: 120 }],
    stage: async () => undefined,
  },
  {
    name: 'healthy',
    story: 'Nothing is wrong.',
    ...HEALTHY,
    stage: async () => undefined,
  },
  {
    name: 'noise',
    story: 'A scanner tries paths that do not exist and speaks TLS to the plain port, and some customers hang up.',
    ...HEALTHY,
    further: [{ ...SEARCH, leavesAfterMs: 30 }],
    stage: ({ customers }) => customers.scan(),
  },
  {
    name: 'fault-ended',
    story: 'Redis was down for two minutes. It has been back for eight, and every request since was served.',
    ...HEALTHY,
    minutes: 8,
    async stage({ stores, customers }) {
      await redis.stop(stores);
      if ((await customers.come(2)).failures === 0) throw new Error('no request failed while Redis was down');
      await stores.cache.restart();
    },
  },
];
