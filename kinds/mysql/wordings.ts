import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'mysql',
  database: { ports: [3306], drivers: ['mysql', 'mariadb'] },
  phrases: {
    'database-restarting': ['server shutdown in progress'],
    'database-refused': ['communications link failure'],
    'database-connection-lost': ['mysql server has gone away', 'protocol_connection_lost'],
    'statement-timeout': ['query inactivity timeout', 'maximum statement execution time exceeded'],
    'database-disk-full': ['er_record_file_full'],
    'connection-quota': ['max_user_connections'],
    'too-many-connections': ['er_con_count_error'],
    'database-login-refused': ['access denied for user'],
    'read-only': ['running with the --read-only option', 'running in read-only mode'],
    'lock-wait': ['lock wait timeout exceeded'],
    deadlock: ['deadlock found when trying to get lock'],
    'unknown-column': ['unknown column'],
  },
};
