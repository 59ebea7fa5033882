// Loaded on first use, so that a function with no database to reach starts without it.
export { createConnection } from 'mysql2';
