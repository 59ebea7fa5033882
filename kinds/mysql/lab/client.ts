import { createPool } from 'mysql2/promise';
import type { LabClient } from '../../../local/lab/service-settings.ts';

const TIMEOUT_MS = 1500;

/** Each order records a sale, and takes one from the stock. */
export const connect: LabClient = (uri) => {
  const pool = createPool({
    uri,
    connectionLimit: 4,
    queueLimit: 50,
    connectTimeout: TIMEOUT_MS,
    allowPublicKeyRetrieval: true,
    connectAttributes: { program_name: 'checkout' },
  });
  return async () => {
    await pool.query({ sql: 'INSERT INTO sales () VALUES ()', timeout: TIMEOUT_MS });
    await pool.query({ sql: 'UPDATE stock SET units = units - 1 WHERE id = 1', timeout: TIMEOUT_MS });
  };
};
