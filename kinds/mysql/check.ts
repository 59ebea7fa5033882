import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { canConnect } from '../database/config.ts';
import { databaseNeeds } from '../database/login.ts';

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'mysql').flatMap(([name, dependency]) =>
    canConnect(dependency) ? mysqlProbe(name, dependency) : [],
  );

export function mysqlProbe(name: string, dependency: DependencyOf<'mysql'>): Probe {
  return {
    key: `dependency:${name}`,
    subject: name,
    needs: databaseNeeds(dependency),
    look: async ({ signal }) => (await import('./look.ts')).lookAt(dependency, signal),
  };
}
