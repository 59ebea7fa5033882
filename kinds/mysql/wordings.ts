import { lines, type Wordings } from '../../shared/logs/signatures/signature.ts';

/** MySQL's own numbers: `(1040, ...)` after a class's name, `Error 1040`, `errno: 1040`. */
const numbered = (codes: string) => `(error|errno|code|exception) (${codes})`;

export const wordings: Wordings = {
  type: 'mysql',
  store: {
    database: true,
    ports: [3306, 6033],
    names: ['mysql', 'mariadb', 'maria', 'percona', 'proxysql'],
    codes:
      /pymysql|mysqldb|mysql2|mysqli|mysql\.connector|com\.mysql|org\.mariadb|myxql|trilogy|mysql[a-z]{0,30}(?:error|exception)|\[mysql\]|\ber_[a-z]{2,20}_[a-z]|\((?:1[0-8]|20)\d\d, ['"\\]|error [1-4]\d{3} \([\dhs][\dsy][\da-z]{3}\)|sqlstate\[\w{5}\] \[[12]\d{3}\]/i,
    named: /mysql|mariadb|innodb/i,
    presumed: /too many connections/i,
  },
  phrases: {
    'missing-module': ['undefined function (mysqli|mysql) (connect|init|query)'],
    'database-restarting': [
      'server shutdown in progress',
      'mysqld got signal',
      'mysql shutdown unexpectedly',
      'wsrep has not yet prepared node',
    ],
    'database-refused': lines(`
      communications link failure
      cannot connect to (local |)mysql server
      cannot connect to any of the specified mysql hosts
      max connect timeout reached while reaching hostgroup`),
    'database-connection-lost': lines(`
      mysql server has gone away
      lost connection to (mysql |)server (during query|at reading|at handshake)
      lost connection to mysql server
      connection lost: the server closed the connection
      protocol connection lost
      mysql connection not available
      cannot add new command when connection is in closed state
      cannot enqueue ... after (fatal error|invoking quit|being destroyed)
      (mysql client is not connected|trilogy closed connection|connection was killed)
      cannot read response from server ... expected to read`),
    'idle-connection-closed': [
      'disconnected by the server because of inactivity',
      'longer than the server configured value of wait timeout',
    ],
    'statement-timeout': [
      'query inactivity timeout',
      'maximum statement execution time exceeded',
      'max statement time exceeded',
    ],
    'database-disk-full': ['er record file full', 'got error 28 from', 'waiting for someone to free some space'],
    'connection-quota': ['max (user connections|connections per hour)', 'er user limit reached'],
    'too-many-connections': ['er con count error'],
    'database-login-refused': lines(`
      access denied for user
      er (access denied error|not supported auth mode|must change password)
      is blocked because of many connection errors
      is not allowed to connect to this (mysql|mariadb)
      client does not support authentication protocol
      (plugin|method|authentication plugin) ... (caching sha2 password|mysql native password) ... (not loaded|cannot be loaded|not supported)
      public key retrieval is not allowed`),
    'access-denied': ['command denied to user'],
    'read-only': ['running with the (super |)read only option', 'running in read only mode'],
    'replication-stopped': [
      'got fatal error 1236',
      '(slave|replica) sql thread aborted',
      'cannot execute (write|update|delete) rows event',
      '(slave|replica) io ... error (connecting|reconnecting)',
    ],
    'lock-wait': [
      'lock wait timeout exceeded',
      'waiting for table metadata lock',
      'waiting for this lock to be granted',
      'lock wait ... lock struct',
    ],
    deadlock: [
      'deadlock found when trying to get lock',
      'er lock deadlock',
      'latest detected deadlock',
      'we roll back transaction',
    ],
    'unknown-column': ['unknown column', 'er (no such table|bad field error)'],
    'too-large': ['max allowed packet', 'packet for query is too large', 'packet too big exception'],
    'bad-setting': ['unknown database', 'er bad db error'],
    dns: ['unknown (mysql |)server host'],
  },
  whereNamed: {
    'too-many-connections': [numbered('1040')],
    'connection-quota': [numbered('1203|1226')],
    'database-disk-full': [numbered('1114|1021')],
    'database-login-refused': [numbered('1045')],
    'read-only': [numbered('1290|1792|1836')],
    'lock-wait': [numbered('1205')],
    deadlock: [numbered('1213')],
    'unknown-column': [numbered('1054|1146')],
    'database-refused': [numbered('2002|2003'), 'sqlstate hy000 2002'],
    'database-connection-lost': [numbered('2006|2013'), 'invalid connection'],
  },
};
