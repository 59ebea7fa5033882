import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** Why a database that is up turns work away. Kinds add their own words, and some of these have no others. */
export const DATABASE_REFUSALS: readonly Signature[] = [
  {
    id: 'connection-quota',
    cause: 'database-connections-exhausted',
    shows: 'connections refused over the limit of a role, a database or a pooler',
    phrases: [],
  },
  {
    id: 'too-many-connections',
    cause: 'database-connections-exhausted',
    shows: 'the database refusing connections over its limit',
    phrases: [
      sqlState('53300'),
      ...lines(`
        too many (open |database |)connections
        ora (00018|00020|12516|12519|12520|02391)
        maximum number of ... user connections ... already reached
        connection limit exceeded for non superusers
        connection refused because too many open
        (request|worker|session) limit for the (database|elastic pool)
        exceeded simultaneous sessions per user
        maximum number of (sessions|processes) ... exceeded`),
    ],
    unless: ['(smtp|ftp|imap|ssh|websocket|421)'],
    also: [
      {
        phrases: [],
        loose: [
          '(max connections|connection limit|connection slots|max sessions|connection count|number of connections|number of client connections) ~ (reached|exceeded|exhausted|hit)',
          '(reached|exceeded|hit) (its |)(connection limit|max number of connections)',
        ],
        near: [...DATABASE_WORDS, ...BROKER_WORDS],
        unless: ['pool'],
      },
    ],
  },
  {
    id: 'database-login-refused',
    cause: 'database-auth-failure',
    shows: 'the database refusing a login',
    phrases: [
      sqlState('28p01|28000'),
      'ora (01017|28000|28001)',
      '(sequelize access denied|invalid authorization specification|denied access on the database)',
      '(password that was provided for the role|iam authentication failed for the role)',
      'authentication failed against database',
      /Login failed for user '/,
    ],
    also: [
      {
        phrases: ['authentication failed', 'bad auth', 'requires authentication', 'exception authenticating'],
        loose: [
          '(password|credentials|login|logon|username) ~ (incorrect|invalid|wrong|rejected|denied|failed|bad|not valid)',
          '(cannot authenticate|login failed|authentication error|authentication exception)',
        ],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'read-only',
    cause: 'database-read-only',
    shows: 'writes refused as read-only',
    phrases: [
      sqlState('25006'),
      ...lines(`
        (read only connection|connection is read only|write query attempted while in read only)
        write (to |)read only database
        database read only
        sqlite read only
        not (writable primary|primary no secondary ok|master and slave ok|primary error|master error)
        ora 16000
        (table|database|cluster|server) is in read only mode
        update database ... because the database is read only
        cannot (write|execute) ... (on a replica|on a standby|on a read replica)`),
    ],
    also: [
      {
        phrases: [],
        loose: ['read only (mode|transaction|replica|database|server|instance|node)', 'not (primary|master)'],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'replication-stopped',
    cause: 'database-replication-lag',
    shows: 'a standby that cannot follow its primary',
    phrases: ['too stale to catch up', 'waiting for replication timeout'],
    loose: [
      '(replication|replica|standby|slave) (lag|delay) ~ (high|exceeded|above|too)',
      '(replica|standby|replication) ~ (lagging|too far behind|fallen behind|falling behind)',
      '(replication|replica|standby|secondary|follower) ... behind',
      '(replica|replicas|slave|standby) ... catch up',
      '(replication lag|replica lag|seconds behind master|seconds behind source)',
      '(replica|standby|replication) ~ (out of sync|stale|broken|stopped)',
    ],
  },
];
