import { timed } from '../../functions/probes/deadline.ts';
import { addressOf } from '../../functions/probes/network-error.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { answered, notAnswered } from '../database/observe.ts';
import { ConnectionFailure, inReadOnlyTransaction, withPostgres } from './connection.ts';
import { failureOf, isWait } from './failure.ts';
import { inspect } from './inspection.ts';
import type { PostgresTarget } from './target.ts';
import { resolveTarget } from './target.ts';

export async function lookAt(dependency: DependencyOf<'postgres'>, signal: AbortSignal): Promise<Observation> {
  const target = await resolveTarget(dependency);
  const first = await attempt(target, signal);
  // A pooler finds out that its server has gone while the first query waits, and tells the next client.
  return first.waited ? (await attempt(target, signal)).observation : first.observation;
}

async function attempt(
  target: PostgresTarget,
  signal: AbortSignal,
): Promise<{ observation: Observation; waited?: boolean }> {
  const address = addressOf(target.host, target.port);
  let connected = false;
  try {
    return await withPostgres(target, signal, async (client) => {
      connected = true;
      const latencyMs = await inReadOnlyTransaction(client, () => timed(() => client.query('SELECT 1')));
      const { details, ...sight } = await inspect(client, !target.databaseIsNamed);
      const data = { kind: 'postgres', address, result: 'ok', latencyMs, ...details } as const;
      return {
        observation: answered('PostgreSQL', data, sight, 'SELECT 1, then pg_settings, pg_stat_activity and pg_locks'),
      };
    });
  } catch (thrown) {
    if (!connected && !(thrown instanceof ConnectionFailure)) throw thrown;
    const cause = thrown instanceof ConnectionFailure ? thrown.cause : thrown;
    const error = { code: codeOf(cause), message: clip(oneLine(messageOf(cause)), 300) };
    const observation = notAnswered('PostgreSQL', { kind: 'postgres', address, ...failureOf(cause), error });
    return { observation, waited: connected && isWait(cause) };
  }
}
