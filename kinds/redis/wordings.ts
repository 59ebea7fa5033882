import type { Signature, Wordings } from '../../shared/logs/signatures/signature.ts';
import { CUT, DEAD, NO_ANSWER, NOT_CONNECTED, REFUSED } from '../../shared/logs/signatures/sockets.ts';

/** As a word, or in the name of an error, and not in "redistribute". */
const NAMES = ['(redis|valkey|ioredis|predis|jedis|redisson|redix|io lettuce)'];

/** Each has the cause that the direct check gives to the same fault. */
const OF_THE_SERVER: readonly Omit<Signature, 'ofDependency'>[] = [
  {
    id: 'redis-memory-full',
    cause: 'cache-memory-full',
    shows: 'a cache that refuses writes for lack of memory',
    phrases: ['command not allowed when used memory', 'oom command not allowed', 'used memory maxmemory'],
  },
  {
    id: 'redis-replica',
    cause: 'database-read-only',
    shows: 'writes sent to a read-only replica of a cache',
    phrases: ['against a read only (replica|slave)', 'the previous master is now a slave'],
  },
  {
    id: 'redis-disk-full',
    cause: 'disk-full',
    shows: 'a cache that has disabled writes, as its disk is full',
    phrases: ['misconf ... (no space left|disk quota exceeded)'],
  },
  {
    id: 'redis-writes-disabled',
    cause: 'database-read-only',
    // With no cache to name, that would read as a fault of the service's database.
    ifUnlisted: 'dependency-down',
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
    cause: 'database-connections-exhausted',
    shows: 'a cache that refuses connections over its limit',
    phrases: ['max number of clients reached', 'max number of clients + cluster connections reached'],
  },
  {
    id: 'redis-login-refused',
    cause: 'access-denied',
    shows: 'a cache that refuses a login or a command',
    phrases: [
      'wrongpass',
      'invalid username-password pair',
      'noauth authentication required',
      /(?:: |\(['"])Authentication required\./,
      'noauth hello must be called',
      'noperm this user',
      'noperm user',
      'err invalid password',
      'client sent auth but no password is set',
      'auth ... called without any password configured',
      'noperm no permissions',
    ],
    also: [{ phrases: ['authentication (required|error)', 'invalid password'], near: NAMES }],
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
      'no master found for',
      'all sentinels are unreachable',
      'none of startup nodes is available',
      'cannot refresh slots cache',
      'redis node not found exception',
    ],
  },
  {
    id: 'redis-command-timeout',
    before: 'cache-unavailable',
    cause: 'dependency-slow',
    shows: 'commands to a cache running out of time',
    phrases: [...NO_ANSWER, '(command timeout|timeout awaiting response|timeout performing|response timeout)'],
    near: NAMES,
  },
  // A bare timeout does not say whether a connection was made. The rest would otherwise be taken for a database's.
  {
    id: 'redis-unreachable',
    before: 'cache-unavailable',
    cause: 'dependency-down',
    shows: 'a cache that does not answer',
    addressed: true,
    phrases: [...REFUSED, 'server closed the connection'],
    loose: [...NOT_CONNECTED, ...CUT, ...DEAD, 'timeout'],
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
      /(?:redis|valkey)(?:\.exceptions|::|client::|[a-z]{0,30}(?:error|exception))|ioredis|predis\\|jedis|io\.lettuce|redisson|redix\.|replyerror/i,
    named: /redis(?![a-z])|valkey/i,
    // redis-py's messages, where a handler logs only those.
    presumed: /(?:: |\(['"])Timeout (?:reading from|writing to) socket/,
  },
  signatures: [
    ...OF_THE_SERVER.map((signature): Signature => ({ ...signature, ofDependency: true })),
    // Of redis-py's own pool, in the words that a database has for a full server.
    {
      id: 'redis-client-pool',
      cause: 'pool-exhausted',
      shows: 'requests finding no pooled connection to a cache',
      phrases: [
        'connection error: (too many connections|no connection available)',
        'connection pool timeout',
        'max connections error',
      ],
      near: NAMES,
    },
  ],
  // These come after the common reasons, so a line that also tells of DNS or a certificate is about that.
  phrases: {
    'replication-stopped': ['connection with (replica|slave) ... lost', 'master <-> replica sync ... (failed|timeout)'],
    'cache-unavailable': [
      'reached the max retries per request limit',
      "stream isn't writeable",
      'redis exceptions connection error',
      '(redis|jedis) connection (failure |)exception',
      'redis (client |)cannot connect error',
      'redis server ... went away',
      'redis server went away',
      '(cannot connect|error connecting) to redis',
      'redis connection (failed|refused)',
    ],
  },
};
