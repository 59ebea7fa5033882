import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'mysql',
  store: {
    database: true,
    ports: [3306, 6033],
    names: ['mysql', 'mariadb', 'maria', 'percona', 'proxysql'],
    codes:
      /pymysql|mysqldb|mysql2|mysqli|mysql\.connector|com\.mysql|org\.mariadb|myxql|mysql[a-z]{0,30}(?:error|exception)|\[mysql\]|\ber_[a-z]{2,20}_[a-z]|\((?:1[0-8]|20)\d\d, ['"\\]|error [1-4]\d{3} \([\dhs][\dsy][\da-z]{3}\)|sqlstate\[\w{5}\] \[[12]\d{3}\]/,
    named: /mysql|mariadb|innodb/,
    presumed: /too many connections/,
  },
  phrases: {
    'database-restarting': ['server shutdown in progress'],
    'database-refused': [
      'communications link failure',
      "can't connect to mysql server",
      "can't connect to local mysql server",
    ],
    'database-connection-lost': [
      'mysql server has gone away',
      'lost connection to mysql server',
      'connection lost: the server closed the connection',
      'protocol_connection_lost',
    ],
    'statement-timeout': [
      'query inactivity timeout',
      'maximum statement execution time exceeded',
      'max_statement_time exceeded',
    ],
    'database-disk-full': ['er_record_file_full'],
    'connection-quota': ['max_user_connections'],
    'too-many-connections': ['er_con_count_error'],
    'database-login-refused': [
      'access denied for user',
      'is blocked because of many connection errors',
      'is not allowed to connect to this mysql',
      'is not allowed to connect to this mariadb',
    ],
    'read-only': [
      'running with the --read-only option',
      'running with the --super-read-only option',
      'running in read-only mode',
    ],
    'lock-wait': ['lock wait timeout exceeded'],
    deadlock: ['deadlock found when trying to get lock'],
    'unknown-column': ['unknown column'],
  },
};
