import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { httpStatus, sqlState } from './codes.ts';
import { PROXY_ANSWER, QUOTED } from './proxies.ts';
import { lines, type Signature } from './signature.ts';
import { CUT, NOT_CONNECTED, OUTGOING, REFUSED } from './sockets.ts';

/** What could not be reached. */
export const CONNECTIONS: readonly Signature[] = [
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
        (endpoint connection error|cannot connect to endpoint url|client connector error|curl error 7)
        (master not discovered|leader not available|does not have available server for client|no servers available for service|cluster is unavailable)`),
    ],
    also: [
      { phrases: [], loose: [...CUT, '(unavailable|not available|missed heartbeats)'], near: BROKER_WORDS },
      { phrases: [PROXY_ANSWER], near: [QUOTED] },
    ],
  },
  {
    id: 'database-not-connected',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    bare: true,
    phrases: [],
    loose: [
      ...NOT_CONNECTED,
      sqlState('08001|08006|08s01'),
      '(database|db|server) (unavailable|not available|down|offline)',
      'cannot (obtain|get|create) (jdbc |database |poolable |new |)connection',
      '(connection bad|pre login handshake)',
      '(database|db|datasource) ... status down',
    ],
    near: DATABASE_WORDS,
  },
  {
    id: 'not-connected',
    cause: 'dependency-down',
    shows: 'failed connections to something that it calls',
    addressed: true,
    bare: true,
    phrases: [],
    loose: NOT_CONNECTED,
  },
  {
    id: 'circuit-open',
    cause: 'dependency-down',
    shows: 'a circuit breaker that has given up on something that it calls',
    vague: true,
    phrases: [
      '(breaker|circuit) (open|opened|tripped|triggered|now open)',
      'call not permitted',
      'broken circuit exception',
      'short circuited and',
    ],
    also: [{ phrases: [/[Bb]reaker \S{1,60} is (?:now )?(?:open|OPEN)/] }],
  },
  {
    id: 'call-unavailable',
    cause: 'dependency-down',
    shows: 'calls answered with a server error',
    vague: true,
    phrases: [],
    loose: httpStatus('502|503|529'),
    also: [
      { phrases: [], loose: httpStatus('500'), near: OUTGOING },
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
