import { timed } from '../../functions/probes/deadline.ts';
import { addressOf } from '../../functions/probes/network-error.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { answered, type Failure, networkFailureOf, notAnswered } from '../database/observe.ts';
import { ConnectionFailure, errnoOf, SILENCE, withMysql } from './connection.ts';
import { inspect } from './inspection.ts';
import { resolveTarget } from './target.ts';

const USER_AT_LIMIT = [1203, 1226];
const BY_ERRNO: readonly (readonly [Failure, readonly number[]])[] = [
  // Shutting down, in offline mode, or a Galera node that is not ready.
  ['starting', [1053, 3032, 1047]],
  // No slot, or no thread for one.
  ['full', [1040, 1135, ...USER_AT_LIMIT]],
  // The password is wrong or has expired, the account is locked, or the host is blocked or not allowed.
  ['auth', [1045, 1698, 1251, 1820, 1862, 3118, 3955, 4150, 4151, 1129, 1130]],
  ['tls', [3159]],
  ['statement-timeout', [3024, 1969]],
];
/** From here up, the numbers are a proxy's, which may have nothing behind it. */
const PROXY_ERRORS = 9000;

const BY_CODE: Record<string, Failure> = {
  [SILENCE]: 'statement-timeout',
  // What a proxy or a forwarded port does when nothing is behind it.
  PROTOCOL_CONNECTION_LOST: 'refused',
  MYSQL_CLEAR_PASSWORD_NOT_ENABLED: 'auth',
  AUTH_SWITCH_PLUGIN_ERROR: 'auth',
};

export async function lookAt(dependency: DependencyOf<'mysql'>, signal: AbortSignal): Promise<Observation> {
  const target = await resolveTarget(dependency);
  const address = target.host.startsWith('/') ? target.host : addressOf(target.host, target.port);
  let connected = false;
  try {
    return await withMysql(target, signal, async (client) => {
      connected = true;
      const latencyMs = await timed(() => client.run('SELECT 1'));
      const { details, ...sight } = await inspect(client, target.database);
      const data = { kind: 'mysql', address, result: 'ok', latencyMs, ...details } as const;
      const query = 'SELECT 1, then SHOW REPLICA STATUS, SHOW PROCESSLIST, innodb_trx and the lock tables';
      return answered(client.isMariaDb ? 'MariaDB' : 'MySQL', data, sight, query);
    });
  } catch (error) {
    if (error instanceof ConnectionFailure) return failed(address, error.cause);
    if (connected) return failed(address, error);
    throw error;
  }
}

function failed(address: string, cause: unknown): Observation {
  // A code would say that the server itself gave up.
  const code = codeOf(cause) === SILENCE ? undefined : codeOf(cause);
  const error = { code, message: clip(oneLine(messageOf(cause)), 300) };
  const ownLimit = USER_AT_LIMIT.includes(errnoOf(cause) ?? 0) || undefined;
  return notAnswered('MySQL', { kind: 'mysql', address, result: failureOf(cause), error, ownLimit });
}

/** Throws where the server is up and the fault is the probe's, which makes it a gap. */
function failureOf(error: unknown): Failure {
  const errno = errnoOf(error);
  if (errno === undefined) {
    if (messageOf(error).includes('authentication using unknown plugin')) return 'auth';
    return BY_CODE[codeOf(error) ?? ''] ?? networkFailureOf(error);
  }
  const [known] = BY_ERRNO.find(([, numbers]) => numbers.includes(errno)) ?? [];
  if (known || errno >= PROXY_ERRORS) return known ?? 'error';
  throw new Error(`the server is up, but answered the probe with error ${errno}: ${messageOf(error)}`);
}
