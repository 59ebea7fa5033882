import { BROKER_WORDS } from '../stores.ts';
import { AWS_BROKEN } from './aws.ts';
import { httpStatus } from './codes.ts';
import { DATABASE_CONNECTIONS, DATABASE_NOT_CONNECTED } from './database-connections.ts';
import { PROXY_ANSWER, QUOTED } from './proxies.ts';
import { lines, type Signature } from './signature.ts';
import { CUT, DEAD, NOT_CONNECTED, OUTGOING, REFUSED } from './sockets.ts';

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
  ...DATABASE_CONNECTIONS,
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
        unavailable (io exception|network closed)
        no (brokers|node|living|alive nodes|usable nodes) (available|connections|found)
        (broker may not be available|all brokers down|brokers down|run out of available brokers|broker transport failure)
        (broker unreachable|none of specified endpoints reachable|amqp connection error|broker forced connection closure)
        (endpoint connection error|cannot connect to endpoint url|client connector error|curl error 7)
        (master not discovered|leader not available|does not have available server for client|no servers available for service|cluster is unavailable)
        not enough (replicas|in sync replicas)
        (fewer in sync replicas than|primary shard not active|no shard available|unavailable shards exception|no known master node)
        (etcdserver no leader|no cluster leader|connection loss exception|vault is sealed|smtp server disconnected|cannot retrieve routing information)
        (connection forced|not leader or follower|not leader for partition|coordinator not available|no responders available)
        (cannot retrieve version information from|state not recovered|does not contain an instance for the service)`),
    ],
    also: [
      {
        phrases: [],
        loose: [...CUT, ...DEAD, '(unavailable|missed heartbeats|all shards failed)'],
        near: BROKER_WORDS,
      },
      {
        phrases: [],
        loose: ['(broker|node|vhost|cluster) ... (disconnected|is down)', 'no leader'],
        near: [...BROKER_WORDS, 'vhost'],
      },
      { phrases: [PROXY_ANSWER], near: [QUOTED] },
    ],
  },
  DATABASE_NOT_CONNECTED,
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
    loose: httpStatus('502|503|520|521|522|523|529'),
    also: [
      AWS_BROKEN,
      { phrases: ['(http server error exception|overloaded error|we encountered an internal error)'] },
      {
        phrases: [],
        loose: [
          '(service|api) (is down|overloaded|under maintenance)',
          'too many 500 error responses',
          '(server had an error while processing|error occurred with our connection to)',
        ],
      },
      { phrases: [], loose: ['(error|failed) ... 503 service unavailable'] },
      { phrases: [], loose: [...httpStatus('500'), 'internal server error'], near: OUTGOING },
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
      '(premature close exception|prematurely closed before response|server sent goaway|unexpected end of stream on)',
      '(header parser received no bytes|socket closed unexpectedly|closed before we received a valid response)',
      '(heartbeats missed|missed heartbeats|heartbeat timeout|transport is closing|stream lost error)',
      '(target server cannot respond|type error fetch failed|response ended prematurely|server closed connection without)',
      /Connection is closed\./,
    ],
    also: [{ phrases: [], loose: [...CUT, '(server disconnected|empty reply from server|eof)'], near: OUTGOING }],
  },
];
