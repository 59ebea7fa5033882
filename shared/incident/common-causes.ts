import type { CauseTraits } from './cause-traits.ts';

const LOOK_AT_THE_DATABASE = 'Look at it directly. Listed under dependencies, a database is checked each time.';

/** The causes that logs can tell of, or that several kinds share. A kind adds its own in its `causes.ts`. */
export const COMMON_CAUSES = {
  'no-fault': {
    depth: 0,
    headline: (name) => `No fault found in ${name}`,
    nextCheck: 'Look at it directly.',
  },
  inconclusive: {
    depth: 0,
    headline: (name) => `No cause found for ${name}`,
    nextCheck: 'Look at it directly.',
  },
  'service-down': {
    depth: 70,
    headline: (name, is) => `${name} ${is} down`,
    nextCheck: 'See whether the process or its tasks are running, and why they last stopped.',
  },
  'service-slow': {
    depth: 20,
    headline: (name, is) => `${name} ${is} slow`,
    nextCheck: 'Time a real request, and see where it waits.',
  },
  'application-error': {
    depth: 40,
    headline: (name, is) => `${name} ${is} throwing errors`,
    nextCheck: 'Repeat a failing request, and read its stack trace.',
  },
  'bad-output': {
    depth: 30,
    headline: (name, is) => `${name} ${is} giving wrong answers`,
    nextCheck: 'Repeat the request, and read the answer.',
  },
  'bad-deploy': {
    depth: 140,
    headline: (name, is) => `${name} ${is} broken by a deployment`,
    nextCheck: 'Compare the errors of the new version with those of the one before.',
  },
  'out-of-memory': {
    depth: 130,
    headline: (name, is) => `${name} ${is} out of memory`,
    nextCheck: "Look at the process's memory and at why it last exited.",
  },
  'cpu-saturation': {
    depth: 60,
    headline: (name, is) => `${name} ${is} out of CPU`,
    nextCheck: 'Profile the process under its present load.',
  },
  'function-timeout': {
    depth: 50,
    headline: (name, is) => `${name} ${is} timing out`,
    nextCheck: "Hold the function's Duration against its timeout, and see what it waits for.",
  },
  throttling: {
    depth: 120,
    headline: (name, is) => `${name} ${is} being throttled`,
    nextCheck: 'Find the limit that is being met, in the error, and its use.',
  },
  'access-denied': {
    depth: 110,
    headline: (name, is) => `Access ${is} denied for ${name}`,
    nextCheck: "Try the refused call with the service's own role or credentials.",
  },
  'dns-failure': {
    depth: 180,
    headline: (name, is) => `DNS ${is} failing for ${name}`,
    nextCheck: 'Resolve the name from where the service runs.',
  },
  'certificate-invalid': {
    depth: 170,
    headline: (name, is) => `The certificate of ${name} ${is} invalid`,
    nextCheck: 'Read the certificate with openssl s_client, from where the service runs.',
  },
  'dependency-down': {
    depth: 160,
    headline: (name, is) => `Dependency ${name} ${is} down`,
    nextCheck: 'Connect to it from where the service runs. Listed under dependencies, it is checked directly.',
  },
  'dependency-slow': {
    refines: 'dependency-down',
    depth: 155,
    headline: (name, is) => `Dependency ${name} ${is} slow`,
    nextCheck: 'Time a real call to it, from where the service runs.',
  },
  'pool-exhausted': {
    depth: 90,
    headline: (name, is) => `The connection pool of ${name} ${is} exhausted`,
    nextCheck: "Look at the pool's size, and at who holds its connections.",
  },
  'stale-connections': {
    depth: 150,
    headline: (name, is) => `${name} ${is} holding stale connections`,
    nextCheck: "See whether the service's connections are older than the database's last restart or failover.",
  },
  'queue-backlog': {
    depth: 10,
    headline: (name, is) => `Queue ${name} ${is} backing up`,
    nextCheck: 'Look at how many messages wait, and for how long.',
  },
  'consumer-stopped': {
    depth: 80,
    headline: (name, is) => `Queue ${name} ${is} without a consumer`,
    nextCheck: 'See whether anything reads the queue.',
  },
  'schema-mismatch': {
    depth: 100,
    headline: (name, is) => `The schema ${is} out of step in ${name}`,
    nextCheck: 'Look for the column or table in the database, and at the latest migrations.',
  },
  'database-down': {
    depth: 260,
    headline: (name, is) => `Database ${name} ${is} down`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
  'database-slow': {
    depth: 190,
    headline: (name, is) => `Database ${name} ${is} slow`,
    nextCheck: 'Look at the longest queries, and at their plans.',
  },
  'database-connections-exhausted': {
    depth: 240,
    headline: (name, is) => `Database ${name} ${is} out of connections`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
  'database-lock-contention': {
    depth: 250,
    headline: (name, is) => `Database ${name} ${is} blocked by locks`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
  'database-auth-failure': {
    depth: 220,
    headline: (name, is) => `Database ${name} ${is} refusing the login`,
    nextCheck: "Log in with the service's own credentials.",
  },
  'database-read-only': {
    depth: 210,
    headline: (name, is) => `Database ${name} ${is} read-only`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
  'database-storage-full': {
    depth: 280,
    headline: (name, is) => `Database ${name} ${is} out of storage`,
    nextCheck: "Look at the free space on the database's disk.",
  },
  'database-replication-lag': {
    depth: 200,
    headline: (name, is) => `Replication of ${name} ${is} lagging`,
    nextCheck: 'Look at the state of replication, on the primary and on the replica.',
  },
  'database-cpu-saturation': {
    depth: 230,
    headline: (name, is) => `Database ${name} ${is} out of CPU`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
  'database-failover': {
    depth: 270,
    headline: (name, is) => `Database ${name} ${is} disrupted by a failover`,
    nextCheck: LOOK_AT_THE_DATABASE,
  },
} satisfies Record<string, CauseTraits>;
