import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';
import { CUT, DEAD, NOT_CONNECTED, REFUSED } from './sockets.ts';

/** The system's words for a connection, in a line that names a database. */
export const DATABASE_CONNECTIONS: readonly Signature[] = [
  {
    id: 'database-connection-lost',
    cause: 'database-down',
    shows: 'connections to the database being cut',
    bare: true,
    phrases: [
      sqlState('57p01|57p02|08003'),
      /(?:InterfaceError|[Ee]rror: |failed: )\(0, \\?['"]{2}\)|(?:: |\(['"])connection already closed/,
      ...lines(`
        (driver bad connection|no operations allowed after connection closed)
        ora (03113|03114|03135|01012|17002|17008)
        (dpi 1010|dpi 1080|dpy 4011|no more data to read from socket|dbprocess is dead|communication link failed)
        (transport level error|physical connection is not usable|connection broken and recovery is not possible)
        (topology destroyed|topology closed|errors auto reconnect|pool cleared error)`),
    ],
    also: [{ phrases: [], loose: [...CUT, ...DEAD], near: DATABASE_WORDS, unless: ['(to|from|with|on) client'] }],
  },
  {
    id: 'database-unreachable',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: REFUSED,
    near: DATABASE_WORDS,
  },
];

export const DATABASE_NOT_CONNECTED: Signature = {
  id: 'database-not-connected',
  cause: 'database-down',
  shows: 'failed connections to the database',
  addressed: true,
  bare: true,
  phrases: [],
  loose: [
    ...NOT_CONNECTED,
    sqlState('08001|08006|08s01'),
    '(database|db|server) (unavailable|down|offline|not ready|not running|not accessible|in transition|paused)',
    'database ... (not available|not accessible|is resuming|being recovered)',
    '(primary|master) ~ (not found|unavailable)',
    '(cannot create transaction exception|channel not found from primary)',
    'cannot (obtain|get|create) (jdbc |database |poolable |new |)connection',
    '(database|db|server) (shutdown unexpectedly|crashed|does not come up)',
    '(connection bad|pre login handshake)',
    '(database|db|datasource) ... status down',
  ],
  near: DATABASE_WORDS,
};
