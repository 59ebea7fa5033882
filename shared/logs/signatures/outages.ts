import { DATABASE_WORDS } from '../stores.ts';
import { lines, type Signature } from './signature.ts';

const UNREACHABLE = lines(`
  econnrefused
  connection refused
  connectionrefusederror
  ehostunreach
  enetunreach
  no route to host
  network is unreachable
  connect etimedout
  connect timed out
  connect timeout
  connection timed out
  connection timeout
  could not connect
  couldn't connect
  cannot connect
  can't connect
  unable to connect
  failed to connect
  connection failed
  could not be established
  error connecting to
  failed to establish a new connection
  dial error
  dial tcp`);

/** Errors that say what could not be reached, or did not answer in time. */
export const OUTAGES: readonly Signature[] = [
  {
    id: 'database-restarting',
    cause: 'database-down',
    shows: 'the database starting or shutting down',
    phrases: [],
  },
  {
    id: 'database-refused',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: lines(`
      can't reach database server
      mongoserverselectionerror
      serverselectiontimeouterror`),
  },
  {
    id: 'pool-timeout',
    cause: 'pool-exhausted',
    shows: 'requests waiting in vain for a pooled connection',
    phrases: lines(`
      timeout exceeded when trying to connect
      couldn't get a connection after
      queuepool limit of size
      connection is not available, request timed out
      connection leak detection triggered
      queue limit reached
      no connections available
      socket usage at capacity
      pool exhausted
      pool is exhausted
      pool has been exhausted
      prior to obtaining a connection from the pool
      unable to acquire jdbc connection
      pooltimeout
      timeout acquiring a connection
      timed out fetching a new connection
      could not obtain a connection from the pool
      timeout waiting for connection from pool
      worker_connections are not enough`),
  },
  {
    id: 'cache-unavailable',
    cause: 'dependency-down',
    shows: 'a cache that cannot serve',
    addressed: true,
    ofDependency: true,
    phrases: [],
  },
  {
    id: 'database-connection-lost',
    cause: 'database-down',
    shows: 'connections to the database being cut',
    phrases: lines(`
      server closed the connection
      failed to validate connection`),
  },
  {
    id: 'database-unreachable',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: [...UNREACHABLE, 'unavailable', 'unreachable'],
    near: DATABASE_WORDS,
  },
  {
    id: 'upstream-down',
    cause: 'service-down',
    proxy: true,
    shows: 'a proxy that cannot reach its upstream',
    addressed: true,
    phrases: lines(`
      connect() failed
      no live upstreams
      no healthy upstream
      has no server available
      upstream connect error
      upstream prematurely closed connection
      while connecting to upstream
      ah00957
      ah01114
      ah00959
      ah01102
      ah01079
      no upstreams available
      response_flags=uh
      response_flags=uf
      response_flags=uc
      response_flags=urx`),
  },
  {
    id: 'upstream-slow',
    cause: 'service-slow',
    shows: 'a proxy waiting in vain for its upstream',
    proxy: true,
    vague: true,
    phrases: ['upstream timed out', 'upstream request timeout', 'response_flags=ut', 'ah01075'],
  },
  {
    id: 'proxy-flags',
    cause: 'service-down',
    proxy: true,
    shows: 'a proxy that cannot reach its upstream',
    phrases: [' uh ', ' uf ', ' uf,urx ', ' urx,uf ', ' uc '],
    near: ['" 503 '],
  },
  {
    id: 'unreachable',
    cause: 'dependency-down',
    shows: 'failed connections to something that it calls',
    addressed: true,
    phrases: [
      ...UNREACHABLE,
      ...lines(`
        request socket did not establish a connection
        code = unavailable
        14 unavailable
        statuscode.unavailable
        nobrokersavailable
        no brokers available
        nonodeavailable`),
    ],
  },
  {
    id: 'circuit-open',
    cause: 'dependency-down',
    shows: 'a circuit breaker that has given up on something that it calls',
    vague: true,
    phrases: ['is open', 'breaker open', 'breaker tripped', 'circuit open', 'callnotpermitted'],
    near: ['breaker', 'circuit', 'callnotpermitted'],
  },
  {
    id: 'cache-or-broker-timeout',
    cause: 'dependency-down',
    shows: 'a cache or broker that does not answer',
    phrases: ['timeouterror', 'timeoutexception', 'timed out', 'i/o timeout'],
    near: ['memcache', 'kafka', 'rabbitmq', 'amqp'],
  },
  {
    id: 'statement-timeout',
    cause: 'database-slow',
    shows: 'queries running out of time',
    phrases: lines(`
      query timed out
      querytimeoutexception`),
  },
  {
    id: 'task-stopped',
    cause: 'service-down',
    shows: 'the service failing to start or stay up',
    phrases: lines(`
      crashloopbackoff
      eaddrinuse
      address already in use`),
  },
  {
    id: 'upstream-timeout',
    cause: 'service-slow',
    shows: 'calls running out of time',
    vague: true,
    phrases: lines(`
      request timeout
      request timed out
      timed out after
      gateway timeout
      gateway time-out
      read timeout
      read timed out
      command timed out
      context deadline exceeded
      worker timeout`),
  },
  {
    id: 'consumer-lag',
    cause: 'queue-backlog',
    shows: 'consumers falling behind',
    vague: true,
    phrases: ['consumer lag', 'messages behind', 'queue backlog'],
    near: [' high', 'exceed', 'growing', 'increasing', 'critical'],
  },
  {
    id: 'connection-reset',
    cause: 'dependency-down',
    shows: 'connections being cut',
    vague: true,
    phrases: ['econnreset', 'socket hang up', 'connection is closed.'],
  },
  // These have no wording of their own: a line gets one by the status or the long duration that it reports.
  { id: 'call-refused', cause: 'access-denied', shows: 'calls answered with 401 or 403', vague: true, phrases: [] },
  {
    id: 'call-unavailable',
    cause: 'dependency-down',
    shows: 'calls answered with 502 or 503',
    vague: true,
    phrases: [],
  },
  { id: 'slow-query', cause: 'database-slow', shows: 'slow database calls', phrases: [] },
  { id: 'slow-request', cause: 'service-slow', shows: 'slow requests', vague: true, phrases: [] },
];
