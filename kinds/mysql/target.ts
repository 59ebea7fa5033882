import type { DatabaseSource } from '../database/config.ts';
import { resolveLogin } from '../database/login.ts';
import { type Tls, tlsOf } from './tls.ts';
import { MYSQL_PORT, readMysqlUrl } from './url.ts';

export interface MysqlTarget {
  /** A name, an address, or the path of a Unix socket. */
  readonly host: string;
  readonly port: number;
  /** Whose sessions to look at. It is no part of the login, since a probe's user needs no right to it. */
  readonly database?: string;
  readonly user?: string;
  readonly password?: string;
  readonly tls: Tls;
}

/** Works out where to connect. Its errors are Pizarra's own faults, and never quote a password. */
export async function resolveTarget(source: DatabaseSource): Promise<MysqlTarget> {
  const url = source.url ? readMysqlUrl(source.url) : undefined;
  if (source.url && !url) {
    throw new Error('the database URL is not of the form mysql://USER:PASSWORD@HOST:PORT/DATABASE');
  }
  const { host, port, database, user, password, sslMode, mustVerify } = await resolveLogin(source, url, MYSQL_PORT);
  return { host, port, database, user, password, tls: tlsOf(url, sslMode, mustVerify) };
}
