import type { ServiceFields } from '../config/service.ts';
import type { Dependency, DependencyOf } from '../config/sources.ts';

/** The names and the settings of a service's dependencies of one type. */
export function dependenciesOfType<Type extends Dependency['type']>({ dependencies }: ServiceFields, type: Type) {
  return Object.entries(dependencies).filter((entry): entry is [string, DependencyOf<Type>] => entry[1].type === type);
}

export function dependencyNamed({ dependencies }: ServiceFields, name: string): Dependency | undefined {
  return Object.hasOwn(dependencies, name) ? dependencies[name] : undefined;
}
