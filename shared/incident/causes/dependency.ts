import type { CauseTraits } from '../cause-traits.ts';

/** Causes that lie in something that the service calls, or on the way to it. */
export const DEPENDENCY_CAUSES = {
  'dns-failure': {
    place: 'dependency',
    depth: 180,
    headline: (name, is) => `DNS ${is} failing for ${name}`,
    nextCheck: 'Resolve the name from where the service runs.',
  },
  'certificate-invalid': {
    place: 'dependency',
    depth: 170,
    headline: (name, is) => `The certificate of ${name} ${is} invalid`,
    nextCheck: 'Read the certificate with openssl s_client, from where the service runs.',
  },
  'network-blocked': {
    place: 'dependency',
    depth: 175,
    headline: (name, is) => `The network ${is} blocked for ${name}`,
    nextCheck: 'Connect from where the service runs, and check its routes, firewalls and security groups.',
  },
  'dependency-down': {
    place: 'dependency',
    depth: 160,
    headline: (name, is) => `Dependency ${name} ${is} down`,
    nextCheck: 'Connect to it from where the service runs, or list it under dependencies for Pizarra to check.',
  },
  'dependency-slow': {
    place: 'dependency',
    refines: ['dependency-down', 'service-slow'],
    depth: 155,
    headline: (name, is) => `Dependency ${name} ${is} slow`,
    nextCheck: 'Time a real call to it, from where the service runs.',
  },
  'database-down': {
    place: 'dependency',
    depth: 260,
    headline: (name, is) => `Database ${name} ${is} down`,
    nextCheck: 'Connect to it from where the service runs, or give its url or secret for Pizarra to check.',
  },
  'database-slow': {
    place: 'dependency',
    depth: 190,
    headline: (name, is) => `Database ${name} ${is} slow`,
    nextCheck: 'Look at the longest queries, and at their plans.',
  },
  'database-connections-exhausted': {
    place: 'dependency',
    depth: 240,
    headline: (name, is) => `Database ${name} ${is} out of connections`,
    nextCheck: 'Count its sessions by user, and compare that with its limit.',
  },
  'database-lock-contention': {
    place: 'dependency',
    depth: 250,
    headline: (name, is) => `Database ${name} ${is} blocked by locks`,
    nextCheck: 'Find the session that the others wait for.',
  },
  'database-auth-failure': {
    place: 'dependency',
    depth: 220,
    headline: (name, is) => `Database ${name} ${is} refusing the login`,
    nextCheck: "Log in with the service's own credentials.",
  },
  'database-read-only': {
    place: 'dependency',
    depth: 210,
    headline: (name, is) => `Database ${name} ${is} read-only`,
    nextCheck: 'See whether a new connection can write, and whether it leads to a replica.',
  },
  'database-storage-full': {
    place: 'dependency',
    depth: 280,
    headline: (name, is) => `Database ${name} ${is} out of storage`,
    nextCheck: "Look at the free space on the database's disk.",
  },
  'database-replication-lag': {
    place: 'dependency',
    depth: 200,
    headline: (name, is) => `Replication of ${name} ${is} lagging`,
    nextCheck: 'Look at the state of replication, on the primary and on the replica.',
  },
  'database-cpu-saturation': {
    place: 'dependency',
    depth: 230,
    headline: (name, is) => `Database ${name} ${is} out of CPU`,
    nextCheck: 'Look at its CPU, and at the queries that are running.',
  },
  'database-failover': {
    place: 'dependency',
    depth: 270,
    headline: (name, is) => `Database ${name} ${is} disrupted by a failover`,
    nextCheck: 'Look at its recent events, and at which server is now the primary.',
  },
} satisfies Record<string, CauseTraits>;
