import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Connection } from 'mysql2';
import * as z from 'zod';
import { onDeadline } from '../../functions/probes/deadline.ts';
import { timeoutError } from '../../functions/probes/network-error.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import { span } from '../../shared/text.ts';
import { readGreeting } from './greeting.ts';
import type { MysqlTarget } from './target.ts';
import { sslOptions } from './tls.ts';

const CONNECT_TIMEOUT_MS = 3000;
const STATEMENT_TIMEOUT_S = 2;
/** A frozen server cannot cancel its own statement, so the client gives up a little later. */
const SILENCE_TIMEOUT_MS = STATEMENT_TIMEOUT_S * 1000 + 1000;
const GOODBYE_MS = 500;
export const SILENCE = 'NO_ANSWER';

export interface Client {
  readonly isMariaDb: boolean;
  run(sql: string, values?: unknown[]): Promise<unknown>;
  rows<Row>(schema: z.ZodType<Row>, sql: string, values?: unknown[]): Promise<Row[]>;
}

/** No session was opened; `cause` says why. */
export class ConnectionFailure extends Error {
  override readonly name = 'ConnectionFailure';

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

/** The number of an error that the server sent, which shows that the server is there. */
export function errnoOf(error: unknown): number | undefined {
  const errno = error instanceof Error && 'errno' in error ? error.errno : undefined;
  return typeof errno === 'number' && errno >= 1000 ? errno : undefined;
}

/** The one way to reach MySQL: a fresh read-only session, closed when `work` ends or the signal aborts. */
export async function withMysql<Result>(
  target: MysqlTarget,
  signal: AbortSignal,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { connection, socket } = await open(target);
  const lost = new Promise<never>((_resolve, reject) => {
    socket.on('error', reject);
    connection.on('error', reject);
  });
  const within = <Value>(ms: number, error: Error, step: Promise<Value>) => {
    const cancel = onDeadline(ms, signal, () => socket.destroy(error));
    return Promise.race([step, lost]).finally(cancel);
  };
  const run: Client['run'] = (sql, values) => {
    const silence = Object.assign(new Error(`no answer in ${span(SILENCE_TIMEOUT_MS)}`), { code: SILENCE });
    const answer = new Promise((resolve, reject) => {
      connection.query(sql, values ?? [], (error, result) => (error ? reject(error) : resolve(result)));
    });
    return within(SILENCE_TIMEOUT_MS, silence, answer);
  };

  try {
    const late = timeoutError(`no connection in ${span(CONNECT_TIMEOUT_MS)}`);
    const client = await within(CONNECT_TIMEOUT_MS, late, once(connection, 'connect'))
      .then(() => confined(run))
      .catch((error: unknown) => Promise.reject(new ConnectionFailure(withCertificateCode(error, connection))));
    return await work(client);
  } finally {
    // Without a goodbye, the server counts and logs an aborted connection.
    if (connection.authorized && !socket.destroyed) {
      connection.end(() => undefined);
      await within(GOODBYE_MS, timeoutError('no goodbye'), once(socket, 'close')).catch(() => undefined);
    }
    socket.destroy();
  }
}

async function open({ host, port, user, password, tls }: MysqlTarget) {
  const [{ createConnection }, ssl] = await Promise.all([import('./driver.ts'), sslOptions(tls)]);
  const socket = host.startsWith('/') ? connect(host) : connect({ host, port, noDelay: true });
  const connection = createConnection({
    // For an IP address the driver gives Node no name to verify, and Node would take "localhost" but for `_host`.
    stream: Object.assign(socket, { _host: host }),
    host,
    port,
    user,
    password,
    ssl,
    connectTimeout: 0,
    // A server may ask its client for any file, unless the client says that it sends none.
    flags: ['-LOCAL_FILES'],
    // MySQL 8's login needs the key where there is no TLS, and no mode that verifies the server gets that far.
    allowPublicKeyRetrieval: true,
    connectAttributes: { program_name: 'pizarra' },
  });
  if (tls.mode === 'PREFERRED') doWithoutTlsIfNotOffered(socket, connection);
  return { connection, socket };
}

/** Trying TLS and then connecting again would break off a handshake, which MySQL counts towards blocking the host. */
function doWithoutTlsIfNotOffered(socket: Socket, connection: Connection): void {
  let received = Buffer.alloc(0);
  socket.prependListener('data', function peek(chunk: Buffer) {
    received = Buffer.concat([received, chunk]);
    const greeting = readGreeting(received);
    if (greeting || received.length > 1000) socket.off('data', peek);
    if (greeting && 'offersTls' in greeting && !greeting.offersTls) connection.config.ssl = undefined;
  });
}

/** Makes the session read-only, with a limit on each statement and on each wait for a lock. */
async function confined(run: Client['run']): Promise<Client> {
  const rows: Client['rows'] = async (schema, sql, values) => z.array(schema).parse(await run(sql, values));
  const [server] = await rows(z.object({ version: z.string() }), 'SELECT VERSION() AS version');
  const isMariaDb = /mariadb/i.test(server?.version ?? '');
  const limit = isMariaDb
    ? `max_statement_time = ${STATEMENT_TIMEOUT_S}`
    : `max_execution_time = ${STATEMENT_TIMEOUT_S * 1000}`;
  // InnoDB prints a transaction's start in the system's time zone, whatever the session's is.
  await run(`SET SESSION ${limit}, lock_wait_timeout = ${STATEMENT_TIMEOUT_S}, autocommit = 1, time_zone = 'SYSTEM'`);
  await run('SET SESSION TRANSACTION READ ONLY');
  return { isMariaDb, run, rows };
}

/** The driver gives every TLS error one code, but an expired certificate is not like an unknown authority. */
function withCertificateCode(error: unknown, connection: Connection): unknown {
  const stream = 'stream' in connection ? connection.stream : undefined;
  const reason = stream instanceof TLSSocket && codeOf(error) === 'HANDSHAKE_SSL_ERROR' && stream.authorizationError;
  return reason ? Object.assign(new Error(messageOf(error)), { code: String(reason) }) : error;
}
