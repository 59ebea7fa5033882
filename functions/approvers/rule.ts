import { type Config, findService, servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { ANY_ONE, type ApprovalRule, isAnyOne, strictestOf } from '../../shared/incident/approval.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { isSameResource } from '../../shared/resources/resource-name.ts';
import { type Resource, resourceOf, type Scope, targetOf } from '../resources/identity.ts';
import { lockedBy } from '../resources/of-incident.ts';

/** What one service asks for, before any other is considered. */
export function ownRuleOf({ approval: { count = 1, group } }: Pick<Service, 'approval'>): ApprovalRule {
  return { count, groups: group ? [group] : [] };
}

/** The groups that services name. No other means anything to Pizarra. */
export const groupsNamedIn = ({ services }: Pick<Config, 'services'>): string[] =>
  strictestOf(Object.values(services).map(ownRuleOf)).groups;

/** Every name of what the service runs on, depends on, calls or can change. */
function namesUsedBy(scope: Scope, service: Service): string[] {
  const subjects = [service.name, ...Object.keys(service.dependencies), ...service.calls];
  return [
    ...subjects.map((subject) => resourceOf(scope, service, subject)),
    ...Object.values(service.actions).map((action) => targetOf(scope, service, action, service.name)),
  ].flatMap(({ names }) => names);
}

/** The service, those that it calls, those that they call, and so on. */
function reachedFrom({ config }: Scope, service: Service): Service[] {
  const names = new Set([service.name]);
  for (const name of names) for (const called of config.services[name]?.calls ?? []) names.add(called);
  return [...names].flatMap((name) => findService(config, name) ?? []);
}

/**
 * The strictest rule of the service and of all that share one of the resources. Nothing if any one approver will do.
 * A service that is `waiting` for this fix shares a resource even if it only reaches it through a chain of calls.
 */
export function ruleFor(
  scope: Scope,
  service: Service,
  locked: readonly Resource[],
  waiting: readonly string[] = [],
): ApprovalRule | undefined {
  const names = locked.flatMap((resource) => resource.names);
  const uses = (user: Service) =>
    namesUsedBy(scope, user).some((used) => names.some((name) => isSameResource(name, used)));
  const sharers = servicesOf(scope.config)
    .filter((other) => !isAnyOne(ownRuleOf(other)))
    .filter((other) => (waiting.includes(other.name) ? reachedFrom(scope, other) : [other]).some(uses));
  const rule = strictestOf([service, ...sharers].map(ownRuleOf));
  return isAnyOne(rule) ? undefined : rule;
}

/**
 * Who must approve the incident's proposal, by the configuration as it is now. The count never falls below the one in
 * the proposal, since whoever approved first may have relied on somebody else looking too.
 */
export function ruleInForce(scope: Scope, log: IncidentLog): ApprovalRule {
  const { proposal } = log.state;
  const service = findService(scope.config, openingOf(log).service);
  const locked = service && proposal ? lockedBy(scope, service, log.state) : [];
  const waiting = log.all('follower').map((follower) => follower.service);
  const rule = (service && ruleFor(scope, service, locked, waiting)) ?? ANY_ONE;
  return { ...rule, count: Math.max(rule.count, proposal?.approval?.count ?? 1) };
}
