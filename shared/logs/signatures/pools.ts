import { lines, type Signature } from './signature.ts';
import { REFUSED } from './sockets.ts';

export const POOLS: readonly Signature[] = [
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
      pool (exhausted|timeout|acquire timeout|acquire pending limit)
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
      cannot (obtain|get|acquire|check out) (database |db |)connection (within|in time|before timeout)
      timeout while waiting to acquire a resource
      (cannot get managed connection|timeout in bb 8|max requests queued per destination)
      timeout error waited ... sec
      timeout waiting to (acquire|get|obtain|borrow) (database |db |)connection
      (cannot get a connection pool error|cannot get a resource from the pool)
      wait millis ... max active
      (too many waiters|max waiting clients|max wait queue size)
      (pool|connection pool) ... (reached its maximum|no free connections|all connections are in use|all pooled connections were in use)
      waited ... (for a connection|for an available connection|for connection from)
      timeout (occurred |)(while |)waiting for (a slot|an open connection|an available connection|a pooled connection)`),
    loose: lines(`
      (pool|pooled connections) ~ (exhausted|saturated|starved|at capacity)
      (connection|db|database) pool (full|limit reached|limit exceeded)
      no (free|available|idle|more) connections
      no (connection|connections) available
      cannot (acquire|obtain|get|check out|borrow) (jdbc |database |db |free |)(connection|resource) from (connection |)pool
      cannot acquire (jdbc |database |db |)connection
      timeout ~ (acquire|acquiring|checkout|borrow) connection
      (acquisition|acquire|checkout|resource request|connection request|lease) timeout
      timeout ... waiting for connection
      cannot (provide|fetch|retrieve|lease) connection ... (within|from pool)
      cannot open further sessions
      (max number of|max|all) connections ... (allocated|in use|busy|checked out|taken)
      (connections in pool|connections of pool) ~ (busy|in use|taken)
      (exceeded max connections|max connections exceeded|max open requests|pool has filled up|timeout getting connection)`),
    also: [{ phrases: ['all pooled connections are in use', /\bWaited [\d.]{1,9} sec\b/] }],
    // The pool is also empty while nothing can be put in it. urllib3's "full" pool only drops a spare connection.
    unless: [
      ...REFUSED,
      'discarding connection',
      '(seat|prize|address|ip|number|entropy) pool',
      /HTTPS?ConnectionPool\(.{1,300}(?:timed out|Max retries)/,
    ],
  },
];
