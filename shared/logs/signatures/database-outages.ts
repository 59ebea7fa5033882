import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';
import { REFUSED } from './sockets.ts';

/** Why no connection to a database could be had, or kept. */
export const DATABASE_OUTAGES: readonly Signature[] = [
  {
    id: 'failing-over',
    cause: 'database-failover',
    shows: 'the database changing its primary',
    phrases: lines(`
      (interrupted due to repl state change|primary stepped down|stepping down from primary|not becoming primary)
      (failover success|failover failed) sql exception
      active sql connection has changed
      (node is recovering|not primary or secondary|not master or secondary|not in primary or recovering state)
      (multi az|multi az instance|cross az|same az|rds initiated|customer initiated|db instance|db cluster) failover
      (failover to db instance|new primary elected|electing a new primary|switch master|primary marked stale)
      (demoting self|promoted self to leader|demoted self)`),
    also: [
      {
        phrases: [],
        loose: [
          '(failover|failing over|failed over|switchover)',
          '(election|primary|leader) ~ (failed|lost|changed|stepped down|stepping down)',
        ],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'idle-connection-closed',
    cause: 'stale-connections',
    shows: 'connections that the other end closed while they were idle',
    phrases: ['(exceeded maximum idle time|ora 02396|stale connection exception)'],
    loose: [
      '(connection|connections|socket) ~ stale',
      'connection ... (closed|terminated|dropped) (due to|because of|after) (inactivity|being idle|idle)',
      '(possibly consider using a shorter max lifetime|connection idle for too long|idle connection reset)',
    ],
  },
  {
    id: 'database-restarting',
    cause: 'database-down',
    shows: 'the database starting or shutting down',
    phrases: [
      sqlState('57p03'),
      'ora (01033|01034|01089)',
      '(interrupted at shutdown|database resuming exception|code name shutdown in progress|db instance shutdown|db instance restarted)',
      'database ... on server ... not available',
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
      ora (12541|12514|12170|12505)
      (listener refused the connection|tns listener|tns no listener|no hosts available in the pool|no reachable servers)
      ora (12528|12537|12543|12560)
      (error establishing a database connection|no suitable servers found|no server is available matching|not enough replicas available)
      no (replica set |)primary ~ (available|found)
      (all nodes failed exception|buffering timeout after|primary unavailable exception)
      (cannot achieve consistency level|ij 031084|ij 000604)`),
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
      (no managed connections available|all connections in universal connection pool in use)
      gen server call ... checkout
      timeout waiting to (acquire|get|obtain|borrow) (database |db |)connection
      (cannot get a connection pool error|cannot get a resource from the pool)
      wait millis ... max active
      (too many waiters|max waiting clients|max wait queue size)
      (pool|connection pool) ... (reached its maximum|no free connections|all connections are in use|all pooled connections were in use)
      waited ... (for a connection|for an available connection|for connection from)
      timeout (occurred |)(while |)waiting for (a slot|an open connection|an available connection|a pooled connection)`),
    loose: lines(`
      (pool|pooled connections) ~ (exhausted|depleted|saturated|starved|starvation|at capacity)
      (connection|db|database) pool (full|limit reached|limit exceeded)
      no (free|available|idle|more) connections
      no (connection|connections) available
      cannot (acquire|obtain|get|check out|borrow) (jdbc |database |db |free |)(connection|resource) from
      cannot acquire (jdbc |database |db |)connection
      timeout ~ (acquire|acquiring|checkout|borrow) connection
      (acquisition|acquire|checkout|check out|resource request|connection request|lease) timeout
      timeout ... waiting for connection
      cannot (provide|fetch|retrieve|lease) connection ... (within|from pool)
      cannot open further sessions
      (max number of|max|all) connections ... (allocated|in use|busy|checked out|taken)
      (connections in pool|connections of pool) ~ (busy|in use|taken)
      (exceeded max connections|max connections exceeded|max open requests|pool has filled up|timeout getting connection)`),
    also: [{ phrases: ['all pooled connections are in use'] }],
    // The pool is also empty while nothing can be put in it. urllib3's "full" pool only drops a spare connection.
    unless: [
      ...REFUSED,
      'discarding connection',
      '(seat|prize|address|ip|number|entropy) pool',
      /HTTPS?ConnectionPool\(.{1,300}(?:timed out|Max retries)/,
    ],
  },
];
