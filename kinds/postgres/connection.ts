import { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Client } from 'pg';
import { onDeadline } from '../../functions/probes/deadline.ts';
import { timeoutError } from '../../functions/probes/network-error.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import { span } from '../../shared/text.ts';
import { tlsOptionsOf } from '../database/tls.ts';
import type { PostgresTarget } from './target.ts';

const CONNECT_TIMEOUT_MS = 3000;
const STATEMENT_TIMEOUT_MS = 2000;
/** A frozen server cannot cancel its own statement, so the client gives up a little later. */
const SILENCE_TIMEOUT_MS = STATEMENT_TIMEOUT_MS + 1000;
const NO_TLS = 'The server does not support SSL connections';

/** The other end began to answer, which a dead or frozen server does not, and then let the login wait. */
class StalledLogin extends Error {
  override readonly name = 'StalledLogin';
  override readonly message = `the login did not finish in ${span(CONNECT_TIMEOUT_MS)}`;
}

/** No connection was made; `cause` says why. */
export class ConnectionFailure extends Error {
  override readonly name = 'ConnectionFailure';

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

/** The one way to reach PostgreSQL: a fresh connection, closed when `work` ends or the signal aborts. */
export async function withPostgres<Result>(
  target: PostgresTarget,
  signal: AbortSignal,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = await connect(target, signal);
  const hangUp = () => client.connection.stream.destroy(timeoutError("the probe's time ran out"));
  signal.addEventListener('abort', hangUp, { once: true });
  try {
    return await work(client);
  } finally {
    signal.removeEventListener('abort', hangUp);
    const cancel = onDeadline(500, signal, hangUp);
    await client.end().finally(cancel);
  }
}

/**
 * Runs `work` in a read-only transaction, with 2 s for each statement, and rolls it back. The limit is set in the
 * transaction because poolers refuse it as a start-up option.
 */
export async function inReadOnlyTransaction<Result>(client: Client, work: () => Promise<Result>): Promise<Result> {
  await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS}`);
  try {
    return await work();
  } finally {
    await client.query('ROLLBACK').catch(() => undefined);
  }
}

/** The connection failed for want of TLS, on either side. */
export function lacksTls(error: unknown): boolean {
  const message = messageOf(error);
  return message === NO_TLS || (codeOf(error) === '28000' && /no encryption|SSL off/.test(message));
}

async function connect(target: PostgresTarget, signal: AbortSignal): Promise<Client> {
  const [{ Client }, tls] = await Promise.all([import('./driver.ts'), tlsOptions(target)]);
  const deadline = performance.now() + CONNECT_TIMEOUT_MS;

  const attempt = async (ssl: ConnectionOptions | false) => {
    const { host, port, database, user, password } = target;
    const client = new Client({
      host,
      port,
      database,
      user,
      // As a function, so that `pg` does not look for another password in the environment.
      password: () => password ?? Promise.reject(Object.assign(new Error('no password is set'), { code: '28P01' })),
      ssl,
      application_name: 'pizarra',
      query_timeout: SILENCE_TIMEOUT_MS,
    });
    // A lost connection also fails the query in hand, which is where it is dealt with.
    client.on('error', () => undefined);
    const giveUp = () => {
      const { stream } = client.connection;
      const heard = stream instanceof Socket && stream.bytesRead > 0;
      stream.destroy(heard ? new StalledLogin() : timeoutError(`no connection in ${span(CONNECT_TIMEOUT_MS)}`));
    };
    const cancel = onDeadline(Math.max(0, deadline - performance.now()), signal, giveUp);
    try {
      await client.connect();
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      throw new ConnectionFailure(error);
    } finally {
      cancel();
    }
  };

  const optional = target.sslMode === 'prefer' || target.sslMode === 'allow';
  return attempt(tls).catch((error: unknown) => {
    if (optional && messageOf(error) === NO_TLS) return attempt(false);
    throw error;
  });
}

/** Follows libpq's modes. */
async function tlsOptions({ sslMode, tlsFiles = {} }: PostgresTarget): Promise<ConnectionOptions | false> {
  if (sslMode === 'disable') return false;
  const files = { ...tlsFiles, ca: tlsFiles.ca === 'system' ? undefined : tlsFiles.ca };
  const options = await tlsOptionsOf(
    files,
    sslMode.startsWith('verify') ? 'verified' : sslMode === 'require' ? 'required' : 'optional',
  );
  return sslMode === 'verify-full' ? options : { ...options, checkServerIdentity: () => undefined };
}
