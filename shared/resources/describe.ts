import { KIND_DESCRIBE } from '../../kinds/parts/describe.ts';
import type { ActionConfig } from '../config/actions.ts';
import type { ServiceFields } from '../config/service.ts';
import type { Dependency } from '../config/sources.ts';
import type { ActionTraits, Description, Role } from './description.ts';

export function describeDependency(dependency: Dependency): Description {
  for (const kind of KIND_DESCRIBE) {
    const description = kind.dependency?.(dependency);
    if (description) return description;
  }
  throw new Error(`No kind describes a dependency of type ${dependency.type}.`);
}

/** A service's dependencies, in the order of its configuration. */
export function describeDependencies({ dependencies }: ServiceFields): (Description & { subject: string })[] {
  return Object.entries(dependencies).map(([subject, dependency]) => ({ ...describeDependency(dependency), subject }));
}

export function dependenciesWithRole(service: ServiceFields, ...roles: Role[]): string[] {
  return describeDependencies(service).flatMap(({ role, subject }) => (roles.includes(role) ? subject : []));
}

/** What the service runs on, and what stands in front of it. */
export function describeParts(service: ServiceFields): Description[] {
  return KIND_DESCRIBE.flatMap((kind) => kind.service?.(service) ?? []);
}

/** The Region of what it runs on, where the configuration says. Its other resources are taken to be there too. */
export function regionOfService(service: ServiceFields): string | undefined {
  return describeParts(service).find(({ region }) => region)?.region;
}

const kindOfAction = ({ type }: ActionConfig) => KIND_DESCRIBE.find(({ actions = {} }) => type in actions);

/** Pizarra cannot see into an action of no kind, such as a command, so that is taken to change what is blamed. */
export function traitsOfAction(action: ActionConfig): ActionTraits {
  return kindOfAction(action)?.actions?.[action.type] ?? { changes: 'blamed' };
}

/** The part of the service that an action's own kind describes. */
export function describeTarget(action: ActionConfig, service: ServiceFields): Description | undefined {
  return kindOfAction(action)?.service?.(service);
}
