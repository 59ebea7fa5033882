import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'mysql',
  database: { ports: [3306], drivers: ['mysql', 'mariadb'] },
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
    'too-many-connections': ['er_con_count_error', 'too many connections'],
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
