import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { canConnect } from '../database/config.ts';
import { databaseNeeds } from '../database/login.ts';

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'postgres').flatMap(([name, dependency]) =>
    canConnect(dependency) ? postgresProbe(name, dependency) : [],
  );

export function postgresProbe(name: string, dependency: DependencyOf<'postgres'>): Probe {
  return {
    key: `dependency:${name}`,
    subject: name,
    needs: databaseNeeds(dependency),
    look: async ({ signal }) => (await import('./look.ts')).lookAt(dependency, signal),
  };
}
