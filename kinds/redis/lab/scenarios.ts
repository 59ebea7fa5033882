import type { Lab } from '../../../local/lab/lab.ts';
import type { Expectation, Scenario } from '../../../local/lab/scenarios/scenario.ts';
import type { Cause } from '../../../shared/incident/causes.ts';
import type { CacheServer } from './server.ts';

interface CacheScenario extends Omit<Scenario, 'stage' | 'programs'> {
  /** @default 'redis-server' */
  readonly program?: string;
  stage(cache: CacheServer, lab: Lab): Promise<unknown>;
}

const REDIS = 'redis-server';
const LONG_MS = 600_000;

const startServer = async ({ workshop }: Lab, program = REDIS) =>
  (await import('./server.ts')).CacheServer.create(workshop, program);

/** Gives the API a cache, and the runbook an entry for each of its faults. */
async function addCache(lab: Lab, program: string): Promise<CacheServer> {
  const cache = await startServer(lab, program);
  const fix = (name: string, command: string) => lab.addFix(name, () => cache.run(command));
  const restart = lab.addFix('restart-cache', () => cache.restart().then(() => 'cache restarted'));
  const actions: [Cause, string][] = [
    ['dependency-down', restart],
    ['dependency-slow', restart],
    ['cache-memory-full', fix('grow-cache', 'CONFIG SET maxmemory 64mb')],
    ['database-connections-exhausted', fix('allow-clients', 'CONFIG SET maxclients 500')],
  ];
  lab.configuration.runbook.push(...actions.map(([cause, action]) => ({ cause, subject: 'cache', action })));
  await lab.use('cache', { type: 'redis', url: cache.url('monitor') }, cache.url('app'));
  return cache;
}

const confirmed = (cause: Cause, proposal?: string): Expectation => ({
  cause,
  subject: 'cache',
  confidence: 'confirmed',
  proposal,
});
const SLOW = confirmed('dependency-slow', 'restart-cache');
const MEMORY_FULL = confirmed('cache-memory-full', 'grow-cache');
const NO_FAULT = { expected: { cause: 'no-fault', confidence: 'confirmed' }, byHand: true, trap: true } as const;

async function demote(cache: CacheServer, lab: Lab): Promise<void> {
  const action = lab.addFix('promote-cache', () => cache.run('REPLICAOF NO ONE'));
  lab.configuration.runbook.push({ cause: 'database-read-only', subject: 'cache', action });
  await cache.follow(await startServer(lab));
}

const shrink = (cache: CacheServer, policy: string) =>
  cache.run(`CONFIG SET maxmemory-policy ${policy}`, 'CONFIG SET maxmemory 4mb');

const FAULTS: CacheScenario[] = [
  {
    name: 'redis-down',
    story: 'Redis is killed.',
    expected: confirmed('dependency-down', 'restart-cache'),
    stage: (cache) => cache.kill(),
  },
  {
    name: 'redis-loading',
    story: 'Redis has restarted, and takes minutes to load its data. Another restart would only begin that again.',
    expected: confirmed('dependency-down'),
    stage: (cache) => cache.reloadSlowly(),
  },
  {
    name: 'redis-primary-lost',
    story: 'Redis is a replica that may not serve stale data, and its primary is killed.',
    expected: confirmed('dependency-down', 'restart-cache'),
    async stage(cache, lab) {
      const primary = await startServer(lab);
      await cache.run('CONFIG SET replica-serve-stale-data no', 'CONFIG SET replica-read-only no');
      await cache.follow(primary);
      await primary.kill();
      await cache.untilInfo('master_link_status:down');
    },
  },
  {
    name: 'redis-changed-password',
    story: "Redis's passwords are changed, and neither the API nor Pizarra is told.",
    expected: confirmed('access-denied'),
    stage: (cache) => cache.run('ACL SETUSER app resetpass >rotated', 'ACL SETUSER monitor resetpass >rotated'),
  },
  {
    name: 'redis-memory-full',
    story: 'Redis reaches its memory limit under noeviction. It still answers PING.',
    expected: MEMORY_FULL,
    stage: (cache) => cache.fill().then(() => shrink(cache, 'noeviction')),
  },
  {
    name: 'redis-nothing-to-evict',
    story: 'Valkey reaches its memory limit under volatile-lru, and no key has an expiry.',
    expected: MEMORY_FULL,
    program: 'valkey-server',
    stage: (cache) => cache.fill().then(() => shrink(cache, 'volatile-lru')),
  },
  {
    name: 'redis-read-only',
    story: 'A failover leaves the Redis that the API writes to as a replica.',
    expected: confirmed('database-read-only', 'promote-cache'),
    stage: demote,
  },
  {
    name: 'redis-cannot-save',
    story: "Redis cannot save, and refuses writes. The runbook's fix for a read-only database is not meant for it.",
    expected: confirmed('database-read-only'),
    stage: (cache) => cache.loseDisk(),
  },
  {
    name: 'redis-paused',
    story: 'Somebody pauses every client of Redis.',
    expected: SLOW,
    stage: (cache) => cache.run(`CLIENT PAUSE ${LONG_MS} ALL`),
  },
  {
    name: 'redis-writes-paused',
    story: 'Somebody pauses the writes of Redis. It still answers PING.',
    expected: SLOW,
    stage: (cache) => cache.run(`CLIENT PAUSE ${LONG_MS} WRITE`),
  },
  {
    name: 'redis-busy-script',
    story: 'A script in Redis never ends.',
    expected: SLOW,
    stage: (cache) => cache.runEndlessScript(),
  },
  {
    name: 'redis-suspended',
    story: 'The process of Redis is suspended. Its port still takes connections.',
    expected: SLOW,
    stage: async (cache) => cache.suspend(),
  },
  {
    name: 'redis-clients-full',
    story: 'Another program takes every connection that Redis has.',
    expected: confirmed('database-connections-exhausted', 'allow-clients'),
    stage: (cache) => cache.hoardConnections(),
  },
];

const TRAPS: CacheScenario[] = [
  {
    name: 'redis-evicting',
    story: 'Redis sits at its memory limit and evicts, as a cache should.',
    ...NO_FAULT,
    async stage(cache) {
      await cache.run('CONFIG SET maxmemory-policy allkeys-lru', 'CONFIG SET maxmemory 5mb');
      await cache.fill();
      await cache.fill();
    },
  },
  {
    name: 'redis-blind-probe',
    story: "Pizarra's own password for Redis is wrong. The API is well.",
    expected: { cause: 'inconclusive', confidence: 'suspected', gap: 'dependency:cache' },
    trap: true,
    stage: (cache) => cache.run('ACL SETUSER monitor resetpass >rotated'),
  },
  {
    name: 'redis-innocent-deploy',
    story: 'A good release goes out, and just then Redis becomes a replica, which passes its check.',
    expected: confirmed('database-read-only', 'promote-cache'),
    trap: true,
    stage: (cache, lab) => lab.api.deploy('v2').then(() => demote(cache, lab)),
  },
];

export const scenarios: Scenario[] = [...FAULTS, ...TRAPS].map(({ program = REDIS, stage, ...scenario }) => ({
  ...scenario,
  programs: [program],
  stage: async (lab) => stage(await addCache(lab, program), lab),
}));
