import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** Why a database that is up turns work away. Kinds add their own words, and some of these have no others. */
export const DATABASE_REFUSALS: readonly Signature[] = [
  {
    id: 'connection-quota',
    cause: 'database-connections-exhausted',
    shows: 'connections refused over the limit of a role, a database or a pooler',
    escapesChecks: true,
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
        session limit for database`),
    ],
    unless: ['(smtp|ftp|imap|ssh|websocket|421)'],
    also: [
      {
        phrases: [],
        loose: [
          '(max connections|connection limit|connection slots|maximum connections|max sessions) ~ (reached|exceeded|exhausted)',
        ],
        near: DATABASE_WORDS,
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
      'sequelize access denied',
      'authentication failed against database',
      /Login failed for user '/,
    ],
    also: [
      {
        phrases: ['(authentication|auth) failed', 'bad auth', 'requires authentication', 'exception authenticating'],
        loose: [
          '(password|credentials|login|logon|username) ~ (incorrect|invalid|wrong|rejected|denied|failed|bad|not valid)',
          '(cannot authenticate|authentication error|authentication exception)',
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
        read only connection
        write (to |)read only database
        database read only
        sqlite read only
        not (writable primary|primary no secondary ok|master and slave ok|primary error|master error)
        ora 16000`),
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
      '(replication|replica|standby|slave) (lag|delay) ~ (high|exceeded|exceeds|above|too)',
      '(replica|standby|replication) ~ (lagging|too far behind|fallen behind|falling behind)',
    ],
  },
  {
    id: 'lock-wait',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: [
      sqlState('55p03'),
      ...lines(`
        cannot acquire lock exception
        (pessimistic lock|pessimistic locking failure|lock acquisition) exception
        lock wait timeout
        lock request timeout period exceeded
        database (table |)locked
        sqlite (busy|locked)
        ora (00054|30006|04021|02049)
        timeout trying to lock table`),
    ],
    unless: ['deadlock'],
    also: [
      {
        phrases: [],
        loose: ['(lock|locks) ~ (timeout|contention|cannot acquire|cannot obtain|cannot get|waiting for|not granted)'],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'lock-wait-reported',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: ['still waiting for ... (share|exclusive) lock'],
  },
  {
    id: 'deadlock',
    cause: 'database-lock-contention',
    shows: 'deadlocks',
    escapesChecks: true,
    phrases: [sqlState('40p01'), 'deadlock (victim|loser)', 'ora 00060', 'active record deadlocked'],
    also: [{ phrases: [], loose: ['(deadlock|deadlocked|write conflict)'], near: [...DATABASE_WORDS, 'transaction'] }],
  },
  {
    id: 'missing-column-or-table',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: [/\b(?:[Cc]olumn|[Rr]elation|[Tt]able) (?:\S{1,130} ){1,4}does(?: not|n\\?'t) exist/],
  },
  {
    id: 'unknown-column',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: [
      sqlState('42703|42p01|42s02|42s22'),
      ...lines(`
        no such (column|table)
        no column named
        schema validation (missing|wrong column)
        invalid (column|object) name
        (table or view does not exist|base table or view not found|unconfigured table|undefined column name)
        ora (00904|00942)
        (pending migration error|migrations pending|target database not up to date|cannot locate revision)
        migration checksum mismatch`),
    ],
    also: [
      {
        phrases: [],
        loose: [
          '(column|table|relation) ~ (not found|missing|unknown|does not exist)',
          '(column|table|relation) ... already exists',
          '(schema|schema version|database version) ~ (mismatch|out of date|outdated|too old|too new|newer|incompatible)',
          '(pending|unapplied) migrations',
        ],
        near: [...DATABASE_WORDS, '(migration|migrations)'],
        unless: ['(duplicate key|unique|from clause)'],
      },
    ],
  },
];
