import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { httpStatus, sqlState } from './codes.ts';
import { PROXY_ANSWER, QUOTED } from './proxies.ts';
import { lines, type Signature } from './signature.ts';
import { CUT, NOT_CONNECTED, OUTGOING, REFUSED } from './sockets.ts';

/** What could not be reached. */
export const CONNECTIONS: readonly Signature[] = [
  {
    id: 'database-restarting',
    cause: 'database-down',
    shows: 'the database starting or shutting down',
    phrases: [
      sqlState('57p03'),
      'ora (01033|01034|01089)',
      '(interrupted at shutdown|database not currently available)',
    ],
  },
  {
    id: 'database-refused',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: lines(`
      cannot reach database server
      server selection (timeout |)error
      (no primary available|replica set no primary|no host available|all hosts tried for query failed)
      timeout ... (selecting server|waiting for server that matches)
      network related or instance specific error
      tcp ip connection to host ... failed
      (login timeout expired|adaptive server unavailable|network adapter cannot establish)
      ora (12541|12514|12170|12505)`),
  },
  {
    id: 'pool-timeout',
    cause: 'pool-exhausted',
    shows: 'requests waiting in vain for a pooled connection',
    phrases: lines(`
      timeout exceeded when trying to connect
      cannot get connection after
      queue pool limit of size
      connection not available (request timeout|and request dropped from queue)
      connection leak detection triggered
      (queue limit reached|socket usage at capacity|pool probably full|max pool size reached|pool empty)
      pool (exhausted|exhaustion|timeout|acquire timeout|acquire pending limit)
      pool (reached maximum size|size reached)
      timeout (acquiring|fetching new|waiting for|while waiting for|waiting for idle|waiting for free|while checking out) connection
      timeout waiting for idle object
      (obtaining|obtain|acquire|get|check out) connection from (connection |)pool ... (timeout|within|in use)
      timeout ... (obtaining|obtain|checking out|checkout|acquiring) connection from (connection |)pool
      (sequelize connection acquire timeout|wait queue timeout|wait queue full|empty pool error|connection pool timeout)
      acquire operation took longer than
      pending acquire queue reached
      attempt by client to checkout connection timeout
      (no managed connections available|all connections in universal connection pool in use)`),
    loose: lines(`
      (pool|pooled connections) ~ (exhausted|depleted|saturated|starved|starvation|at capacity)
      (connection|db|database) pool (full|limit reached|limit exceeded)
      no (free|available|idle|more) connections
      no (connection|connections) available
      cannot (acquire|obtain|get|check out|borrow) (jdbc |database |db |free |)(connection|resource) from
      cannot acquire (jdbc |database |db |)connection
      timeout ~ (acquire|acquiring|checkout|borrow) connection`),
    // The pool is also empty while nothing can be put in it. urllib3's "full" pool only drops a spare connection.
    unless: [...REFUSED, 'discarding connection', /HTTPS?ConnectionPool\(.{1,300}(?:timed out|Max retries)/],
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
    phrases: [
      sqlState('57p01|57p02|08003'),
      'cannot validate connection',
      'ora (03113|03114|03135)',
      'driver bad connection',
    ],
    also: [{ phrases: [], loose: CUT, near: DATABASE_WORDS, unless: ['(to|from|with|on) client'] }],
  },
  {
    id: 'database-unreachable',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: REFUSED,
    loose: [
      ...NOT_CONNECTED,
      sqlState('08001|08006|08s01'),
      '(database|db|server) (unavailable|not available|down|offline)',
      'cannot (obtain|get|create) (jdbc |database |poolable |)connection',
    ],
    near: DATABASE_WORDS,
  },
  {
    id: 'unreachable',
    cause: 'dependency-down',
    shows: 'failed connections to something that it calls',
    addressed: true,
    phrases: [
      ...REFUSED,
      ...lines(`
        request socket did not establish connection
        (code|14|status code) unavailable
        no (brokers|node|living|alive nodes|usable nodes) (available|connections|found)
        (broker may not be available|all brokers down|brokers down|run out of available brokers|broker transport failure)
        (broker unreachable|none of specified endpoints reachable|amqp connection error|broker forced connection closure)
        (endpoint connection error|cannot connect to endpoint url|client connector error|curl error 7)`),
    ],
    loose: NOT_CONNECTED,
    also: [
      { phrases: [], loose: [...CUT, '(unavailable|not available|missed heartbeats)'], near: BROKER_WORDS },
      { phrases: [PROXY_ANSWER], near: [QUOTED] },
    ],
  },
  {
    id: 'circuit-open',
    cause: 'dependency-down',
    shows: 'a circuit breaker that has given up on something that it calls',
    vague: true,
    phrases: [
      '(breaker|circuit) (open|opened|tripped|now open)',
      'call not permitted',
      'broken circuit exception',
      'short circuited and',
    ],
    also: [{ phrases: [/[Bb]reaker \S{1,60} is (?:now )?(?:open|OPEN)/] }],
  },
  {
    id: 'call-unavailable',
    cause: 'dependency-down',
    shows: 'calls answered with 502 or 503',
    vague: true,
    phrases: [],
    loose: httpStatus('502|503'),
    also: [
      {
        phrases: [],
        loose: ['(service unavailable|service temporarily unavailable|bad gateway)'],
        near: [...OUTGOING, /[a-z](?:Error|Exception)\b/],
      },
    ],
  },
  {
    id: 'connection-reset',
    cause: 'dependency-down',
    shows: 'connections being cut',
    vague: true,
    phrases: [
      '(econnreset|socket hang up|remote end closed connection|no http response exception|other side closed)',
      /Connection is closed\./,
    ],
    also: [{ phrases: [], loose: [...CUT, '(server disconnected|empty reply from server|eof)'], near: OUTGOING }],
  },
];
