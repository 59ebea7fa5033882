import type { Signature, Wordings } from '../../shared/logs/signatures/signature.ts';

/** As a word, or in the name of an error, and not in "redistribute". */
const NAMES = [/redis(?![a-z])|redis[a-z]{0,30}(?:error|exception)/, 'valkey', 'jedis', 'io.lettuce'];

/** Each has the cause that the direct check gives to the same fault. */
const OF_THE_SERVER: readonly Omit<Signature, 'ofDependency'>[] = [
  {
    id: 'redis-memory-full',
    cause: 'cache-memory-full',
    shows: 'a cache that refuses writes for lack of memory',
    phrases: ['command not allowed when used memory', 'oom command not allowed'],
  },
  {
    id: 'redis-replica',
    cause: 'database-read-only',
    shows: 'writes sent to a read-only replica of a cache',
    phrases: ['against a read only replica', 'against a read only slave'],
  },
  {
    id: 'redis-writes-disabled',
    ifUnlisted: 'dependency-down',
    cause: 'database-read-only',
    shows: 'a cache that has disabled writes',
    phrases: [
      'misconf redis',
      'misconf valkey',
      'misconf errors writing',
      'is configured to save rdb snapshots',
      'not enough good replicas to write',
    ],
  },
  {
    id: 'redis-clients-full',
    ifUnlisted: 'dependency-down',
    cause: 'database-connections-exhausted',
    shows: 'a cache that refuses connections over its limit',
    phrases: ['max number of clients reached', 'max number of clients + cluster connections reached'],
  },
  {
    id: 'redis-login-refused',
    cause: 'access-denied',
    shows: 'a cache that refuses a login or a command',
    phrases: [
      'wrongpass ',
      'invalid username-password pair',
      'noauth authentication required',
      'noauth hello must be called',
      'noperm this user',
      'noperm user ',
      'noperm no permissions',
    ],
  },
  {
    id: 'redis-busy',
    cause: 'dependency-slow',
    shows: 'a cache that is busy with a script',
    phrases: ['redis is busy running', 'valkey is busy running'],
  },
  {
    id: 'redis-not-serving',
    cause: 'dependency-down',
    shows: 'a cache that is up and cannot serve',
    phrases: [
      'is loading the dataset in memory',
      'redis is loading the dataset',
      'link with master is down',
      'clusterdown',
    ],
  },
  {
    id: 'redis-command-timeout',
    before: 'cache-unavailable',
    cause: 'dependency-slow',
    shows: 'commands to a cache running out of time',
    phrases: [
      'command timed out',
      'timeout reading from',
      'timeout awaiting response',
      'timeout performing',
      'read timed out',
    ],
    near: NAMES,
  },
  // A bare timeout does not say whether a connection was made. The rest would otherwise be taken for a database's.
  {
    id: 'redis-unreachable',
    before: 'cache-unavailable',
    cause: 'dependency-down',
    shows: 'a cache that does not answer',
    addressed: true,
    phrases: [
      'timeouterror',
      'timeoutexception',
      'timed out',
      'i/o timeout',
      'econnrefused',
      'connect: connection refused',
      'server closed the connection',
    ],
    near: NAMES,
  },
];

export const wordings: Wordings = {
  type: 'redis',
  store: {
    database: false,
    ports: [6379, 6380, 26379],
    names: ['redis', 'valkey', 'elasticache', 'memorydb', 'keydb', 'cache'],
    codes:
      /(?:redis|valkey)(?:\.exceptions|::|client::|[a-z]{0,30}(?:error|exception))|ioredis|predis\\|jedis|io\.lettuce|redisson|redix\.|replyerror/,
    named: /redis(?![a-z])|valkey/,
  },
  signatures: [
    ...OF_THE_SERVER.map((signature): Signature => ({ ...signature, ofDependency: true })),
    // Of redis-py's own pool, in the words that a database has for a full server.
    {
      id: 'redis-client-pool',
      cause: 'pool-exhausted',
      shows: 'requests finding no pooled connection to a cache',
      phrases: ['connectionerror: too many connections', 'redis: connection pool timeout'],
      near: NAMES,
    },
  ],
  // These come after the common reasons, so a line that also tells of DNS or a certificate is about that.
  phrases: {
    'cache-unavailable': [
      'reached the max retries per request limit',
      "stream isn't writeable",
      'redis.exceptions.connectionerror',
      'redisconnectionexception',
      'redisconnectionfailureexception',
      'jedisconnectionexception',
      'redis::cannotconnecterror',
      'redis server went away',
      'could not connect to redis',
      'unable to connect to redis',
      'failed to connect to redis',
      'error connecting to redis',
      'redis connection failed',
      'redis connection refused',
    ],
  },
};
