import { networkErrorOf } from '../../functions/probes/network-error.ts';
import { codeOf } from '../../shared/errors.ts';
import type { DatabaseData } from '../../shared/evidence/database.ts';
import { isHoldingUp, isLagging, isNearlyFull } from '../../shared/evidence/database.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { plural, span } from '../../shared/text.ts';

export type Failure = Exclude<DatabaseData['result'], 'ok'>;

const WORDS: Record<Failure, string> = {
  refused: 'refused the connection',
  timeout: 'did not answer',
  dns: 'has a name that does not resolve',
  tls: 'could not agree on TLS with the probe',
  starting: 'is starting or stopping',
  full: 'has no connection to spare',
  auth: "refused the probe's credentials",
  'statement-timeout': 'took a connection but did not answer',
  error: 'failed',
};

type Data = Extract<Observation['data'], DatabaseData>;

/** What a look inside a server came to. */
export interface Sight {
  /** What could not be seen, in words. */
  readonly unseen: readonly string[];
  /** Every look that bears on health was made. */
  readonly conclusive: boolean;
}

/** The evidence of a server that answered `SELECT 1`. `engine` is its name for a person. */
export function answered(engine: string, data: Data, { unseen, conclusive }: Sight, query: string): Observation {
  const troubles = troublesOf(data);
  const standby = data.inRecovery ? ` as a ${data.readOnly === false ? '' : 'read-only '}standby` : '';
  const but = troubles.length > 0 ? `, but ${troubles.join(' and ')}` : '';
  return {
    status: 'found',
    summary: `${engine} at ${data.address} answered SELECT 1 in ${data.latencyMs} ms${standby}${but}`,
    ok: troubles.length > 0 ? false : conclusive || undefined,
    partial: unseen.join('; ') || undefined,
    query,
    data,
  };
}

/** A standby, or a probe user who may only read, is read-only by design: it would never pass if that counted. */
function troublesOf(data: DatabaseData): string[] {
  const { readOnlyBy, connections, untracedWaits, replicaLagSeconds = 0 } = data;
  const blocker = data.blockers?.find(isHoldingUp);
  return [
    (readOnlyBy === 'server' || readOnlyBy === 'database') && `the ${readOnlyBy} is read-only`,
    connections && isNearlyFull(connections) && `${connections.used} of ${connections.limit} connections are in use`,
    blocker && `pid ${blocker.pid} blocks ${plural(blocker.waiters, 'session')}`,
    untracedWaits && `an unseen holder of a lock blocks ${plural(untracedWaits.waiters, 'session')}`,
    data.replicationStopped !== undefined && 'it has stopped replicating',
    data.inRecovery && isLagging(data) && `it is ${span(replicaLagSeconds * 1000)} behind`,
  ].filter((trouble) => typeof trouble === 'string');
}

/** Says what happened, the probe's own faults too: only the other evidence can tell those from the database's. */
export function notAnswered(engine: string, data: Data & { result: Failure }): Observation {
  const { address, result, error, pooler } = data;
  const said = result === 'refused' && !pooler ? '' : `: ${error?.message}`;
  const words = result === 'refused' && pooler ? 'cannot reach its server' : WORDS[result];
  return {
    status: 'found',
    summary: `${pooler ?? engine} at ${address} ${words}${said}`,
    ok: false,
    query: 'SELECT 1',
    data,
  };
}

/** The failure that an error of the network stands for. */
export function networkFailureOf(error: unknown): Failure {
  // A Unix socket's file goes with its server.
  if (codeOf(error) === 'ENOENT') return 'refused';
  const { kind } = networkErrorOf(error);
  if (kind === 'reset') return 'refused';
  return kind === 'other' || kind === 'redirect' ? 'error' : kind;
}
