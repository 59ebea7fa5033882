import * as z from 'zod';
import type { DatabaseSource } from '../database/config.ts';
import { resolveLogin } from '../database/login.ts';
import { POSTGRES_PORT, readPostgresUrl } from './url.ts';

const sslModeSchema = z.enum(['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']);

export interface PostgresTarget {
  /** A name, an address, or the folder of a Unix socket. */
  readonly host: string;
  readonly port: number;
  readonly database?: string;
  /** False where the connection lands in a default database, which the service may not use. */
  readonly databaseIsNamed: boolean;
  readonly user?: string;
  readonly password?: string;
  readonly sslMode: z.infer<typeof sslModeSchema>;
  /** Paths, from libpq's `sslrootcert`, `sslcert` and `sslkey`. */
  readonly tlsFiles?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

/** Works out where to connect. Its errors are Pizarra's own faults, and never quote a password. */
export async function resolveTarget(source: DatabaseSource): Promise<PostgresTarget> {
  const url = source.url ? readPostgresUrl(source.url) : undefined;
  if (source.url && !url)
    throw new Error('the database URL is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE');
  const { database, fromSecret, sslMode, mustVerify, ...login } = await resolveLogin(source, url, POSTGRES_PORT);
  const usualMode = login.host.startsWith('/') ? 'disable' : mustVerify ? 'verify-full' : 'prefer';
  return {
    ...login,
    // PostgreSQL's own default is the user's name, and a probe's user has no database of its own.
    database: database ?? (fromSecret ? 'postgres' : undefined),
    databaseIsNamed: database !== undefined,
    sslMode: url?.sslMode ? parseSslMode(url.sslMode, 'URL') : parseSslMode(sslMode ?? usualMode, 'secret'),
    tlsFiles: url?.tlsFiles,
  };
}

function parseSslMode(mode: string, source: string) {
  // `no-verify` is node-postgres's name for libpq's `require`.
  const parsed = sslModeSchema.safeParse(mode === 'no-verify' ? 'require' : mode);
  if (!parsed.success)
    throw new Error(`the database ${source}'s sslmode must be one of ${sslModeSchema.options.join(', ')}`);
  return parsed.data;
}
