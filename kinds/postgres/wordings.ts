import { lines, type Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'postgres',
  store: {
    database: true,
    ports: [5432, 6432],
    names: ['postgres', 'postgresql', 'pg', 'pgsql', 'psql', 'pgbouncer', 'timescale', 'postgis'],
    codes:
      /psycopg|asyncpg|pg8000|npgsql|psqlexception|postgrex|pgconn|\bpg::|\bpq: |\(sqlstate \w{5}\)|pg_wal|pg_hba/i,
    named: /postgres|psql|pgsql|pgbouncer|\bpgx|\bpg-pool/i,
    presumed:
      /(?:relation|column) \\?"[^"]{1,130}" (?:of relation \S{1,130} )?does not exist|connection to server (?:at|on socket) /i,
  },
  phrases: {
    'database-restarting': lines(`
      the database system is (starting up|shutting down|in recovery mode)
      the database system is not (yet |)accepting connections
      because of crash of another server process
      cannot locate a valid checkpoint record
      aborting startup due to startup process failure
      received (fast|immediate) shutdown request
      pooler is shutting down`),
    'database-refused': lines(`
      is the server running (on that host|on host|locally)
      postmaster is accepting tcp/ip connections
      connection timeout expired
      psql exception: the connection attempt failed
      server login has been failing
      pgbouncer cannot connect to server
      client login timeout: server down`),
    'database-disk-full': ['check free disk space', 'cannot extend file', 'cannot write ... wrote only'],
    'failing-over': ['received promote request', 'selected new timeline id'],
    'idle-connection-closed': ['due to idle (session|in transaction) timeout', 'client idle timeout'],
    'pool-timeout': ['query wait timeout'],
    'database-connection-lost': lines(`
      terminating connection due to (administrator command|unexpected postmaster exit)
      server conn crashed
      pqsocket cannot get socket descriptor
      server closed the connection unexpectedly
      connection terminated (unexpectedly|due to connection timeout)
      error occurred while sending to the backend
      encountered a connection error and is not queryable
      ssl connection has been closed unexpectedly
      ssl syscall error: eof detected
      connection was closed in the middle of operation
      (connection ended unexpectedly)`),
    'statement-timeout': ['due to statement timeout', 'canceling statement due to user request', 'query read timeout'],
    'connection-quota': lines(`
      too many connections for (role|database)
      no more connections allowed
      (max client connections reached|max clients in session mode)
      client connections exceeded ... max`),
    'too-many-connections': [
      '(too many clients already|sorry, too many clients)',
      'remaining connection slots are reserved',
    ],
    'database-login-refused': lines(`
      (password|pam|peer|ident|ldap|scram) authentication failed
      pam authenticate failed
      no pg_hba.conf entry
      pg_hba.conf rejects connection
      failed sasl auth
      is not permitted to log in
      fatal: role ... does not exist
      (no password supplied|but no password was provided|tenant or user not found)
      client password must be a string`),
    'read-only': lines(`
      in a read-only transaction
      read only sql transaction
      cannot find a server with specified target server type
      cannot (execute|set transaction read write mode) ... during recovery`),
    'replication-stopped': lines(`
      cannot (receive data from wal stream|start wal streaming)
      requested wal segment ... has already been removed
      terminating (walreceiver|walsender process) due to (replication |)timeout
      replication slot ... invalidated
      due to conflict with recovery`),
    'lock-wait': ['due to lock timeout', 'cannot obtain lock on (relation|row)', 'lock not available'],
    deadlock: ['deadlock detected'],
    'unknown-column': ['undefined (column|table)'],
    'access-denied': [
      'violates row-level security policy',
      'permission denied for (table|relation|schema|sequence|function|view)',
    ],
    'missing-module': ['cannot open extension control file'],
    'bad-setting': ['fatal: database ... does not exist', 'invalid catalog name'],
  },
  whereNamed: {
    'database-connection-lost': ['no connection to the server', '(pg cannot send|pq consume input)'],
    'database-login-refused': ['role ... does not exist'],
  },
};
