import { timed } from '../../functions/probes/deadline.ts';
import { addressOf } from '../../functions/probes/network-error.ts';
import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { canConnect } from '../database/config.ts';
import { databaseNeeds } from '../database/login.ts';
import type { Failure } from '../database/observe.ts';
import { answered, networkFailureOf, notAnswered } from '../database/observe.ts';
import { ConnectionFailure, inReadOnlyTransaction, lacksTls, withPostgres } from './connection.ts';
import { inspect } from './inspection.ts';
import { resolveTarget } from './target.ts';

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

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'postgres').flatMap(([name, dependency]) =>
    canConnect(dependency) ? postgresProbe(name, dependency) : [],
  );

export function postgresProbe(name: string, dependency: DependencyOf<'postgres'>): Probe {
  return {
    key: `dependency:${name}`,
    subject: name,
    needs: databaseNeeds(dependency),
    async look({ signal }) {
      const target = await resolveTarget(dependency);
      const address = addressOf(target.host, target.port);
      let connected = false;
      try {
        return await withPostgres(target, signal, async (client) => {
          connected = true;
          const latencyMs = await inReadOnlyTransaction(client, () => timed(() => client.query('SELECT 1')));
          const { details, ...sight } = await inspect(client, !target.databaseIsNamed);
          const data = { kind: 'postgres', address, result: 'ok', latencyMs, ...details } as const;
          return answered('PostgreSQL', data, sight, 'SELECT 1, then pg_settings, pg_stat_activity and pg_locks');
        });
      } catch (error) {
        if (error instanceof ConnectionFailure) return failed(address, error.cause);
        if (connected) return failed(address, error);
        throw error;
      }
    },
  };
}

function failed(address: string, cause: unknown): Observation {
  const error = { code: codeOf(cause), message: clip(oneLine(messageOf(cause)), 300) };
  return notAnswered('PostgreSQL', { kind: 'postgres', address, result: failureOf(cause), error });
}

function failureOf(error: unknown): Failure {
  if (lacksTls(error)) return 'tls';
  const known = BY_CODE[codeOf(error) ?? ''];
  if (known) return known;
  // `pg` gives these two no code. The second is what a proxy or a forwarded port does when nothing is behind it.
  if (messageOf(error) === 'Query read timeout') return 'statement-timeout';
  if (messageOf(error) === 'Connection terminated unexpectedly') return 'refused';
  return networkFailureOf(error);
}
