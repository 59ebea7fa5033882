import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'postgres',
  store: {
    database: true,
    ports: [5432, 6432],
    names: ['postgres', 'postgresql', 'pg', 'pgsql', 'psql', 'pgbouncer', 'timescale', 'postgis'],
    codes: /psycopg|asyncpg|pg8000|npgsql|psqlexception|postgrex|pgconn|\bpg::|\bpq: |\(sqlstate \w{5}\)|pg_wal|pg_hba/,
    named: /postgres|psql|pgsql|pgbouncer|\bpgx|\bpg-pool/,
    presumed:
      /(?:relation|column) \\?"[^"]{1,130}" (?:of relation \S{1,130} )?does not exist|connection to server (?:at|on socket) /,
  },
  phrases: {
    'database-restarting': [
      'the database system is starting up',
      'the database system is shutting down',
      'the database system is in recovery mode',
      'the database system is not yet accepting connections',
      'the database system is not accepting connections',
      'because of crash of another server process',
    ],
    'database-refused': [
      'is the server running on that host',
      'is the server running locally',
      'postmaster is accepting tcp/ip connections',
      'connection timeout expired',
      'the connection attempt failed',
      'server login has been failing',
      'pgbouncer cannot connect to server',
      'failed to connect to `user=',
      'failed to connect to `host=',
    ],
    'pool-timeout': ['query_wait_timeout'],
    'database-connection-lost': [
      'terminating connection due to administrator command',
      'server conn crashed',
      'connection terminated unexpectedly',
      'connection terminated due to connection timeout',
      'error occurred while sending to the backend',
      'encountered a connection error and is not queryable',
      'ssl connection has been closed unexpectedly',
    ],
    'statement-timeout': ['due to statement timeout', 'canceling statement due to user request', 'query read timeout'],
    'connection-quota': ['too many connections for ', 'no more connections allowed'],
    'too-many-connections': ['too many clients already', 'remaining connection slots are reserved for'],
    'database-login-refused': [
      'password authentication failed',
      'no pg_hba.conf entry',
      'pam authentication failed',
      'failed sasl auth',
      'is not permitted to log in',
    ],
    'read-only': [
      'in a read-only transaction',
      'readonlysqltransaction',
      'could not find a server with specified targetservertype',
    ],
    'replication-stopped': ['could not receive data from wal stream', 'could not start wal streaming'],
    'lock-wait': ['due to lock timeout', 'could not obtain lock on', 'locknotavailable'],
    deadlock: ['deadlock detected'],
    'unknown-column': ['undefinedcolumn', 'undefinedtable'],
  },
};
