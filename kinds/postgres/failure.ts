import { codeOf, isNamed, messageOf } from '../../shared/errors.ts';
import type { Failure } from '../database/observe.ts';
import { networkFailureOf } from '../database/observe.ts';
import { lacksTls } from './connection.ts';

const BY_CODE: Record<string, Failure> = {
  '57P01': 'starting',
  '57P02': 'starting',
  '57P03': 'starting',
  '53300': 'full',
  '28P01': 'auth',
  '28000': 'auth',
  '42501': 'auth',
  '57014': 'statement-timeout',
};

/** PgBouncer gives every error the code of a protocol violation, so its words decide. The first that matches wins. */
const PGBOUNCER: readonly [RegExp, Failure][] = [
  [/authentication failed|no such user|not allowed$|login rejected|server login failed/, 'auth'],
  [/no more connections allowed|too many (?:clients|connections)|connection slots|query_wait_timeout/, 'full'],
  [/server login has been failing|cannot connect|server conn crashed|server down|connect timeout/, 'refused'],
  [/no such database|database does not allow connections/, 'error'],
];

/** What an error of connecting, or of `SELECT 1`, stands for, and who gave it if that was not the server. */
export function failureOf(error: unknown): { result: Failure; pooler?: string } {
  const [code = '', message] = [codeOf(error), messageOf(error)];
  const fromPooler = code === '08P01' && PGBOUNCER.find(([words]) => words.test(message));
  if (fromPooler) return { result: fromPooler[1], pooler: 'PgBouncer' };
  if (lacksTls(error)) return { result: 'tls' };
  if (isWait(error)) return { result: 'statement-timeout' };
  // `pg` gives this no code. It is what a proxy or a forwarded port does when nothing is behind it.
  if (message === 'Connection terminated unexpectedly') return { result: 'refused' };
  return { result: BY_CODE[code] ?? networkFailureOf(error) };
}

/** Something answered, and then kept the probe waiting until it gave up. A pooler does so while it has no server free. */
export function isWait(error: unknown): boolean {
  return isNamed(error, 'StalledLogin') || messageOf(error) === 'Query read timeout';
}
