import { type Config, findService, servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { ANY_ONE, type ApprovalRule, isAnyOne, strictestOf } from '../../shared/incident/approval.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { isSameResource } from '../../shared/resources/resource-name.ts';
import { type Resource, resourceOf, type Scope, targetOf } from '../resources/identity.ts';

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

/** The strictest rule of the service and of all that share one of the resources. Nothing if any one approver will do. */
export function ruleFor(
  scope: Scope,
  service: Service,
  changed: readonly Pick<Resource, 'names'>[],
): ApprovalRule | undefined {
  const names = changed.flatMap((resource) => resource.names);
  const sharers = servicesOf(scope.config)
    .filter((other) => !isAnyOne(ownRuleOf(other)))
    .filter((other) => namesUsedBy(scope, other).some((used) => names.some((name) => isSameResource(name, used))));
  const rule = strictestOf([service, ...sharers].map(ownRuleOf));
  return isAnyOne(rule) ? undefined : rule;
}

/**
 * Who must approve the incident's proposal, by the configuration as it is now. The blackboard can only add to that: the
 * rules of the services that wait for this fix, and the rule that earlier approvers were shown.
 */
export function ruleInForce(scope: Scope, log: IncidentLog): ApprovalRule {
  const { proposal, diagnosis } = log.state;
  const service = findService(scope.config, openingOf(log).service);
  const shown = proposal?.approval ?? ANY_ONE;
  if (!service) return shown;
  const changed = proposal
    ? [
        targetOf(scope, service, service.actions[proposal.action], diagnosis?.subject ?? service.name),
        { names: [proposal.resource] },
      ]
    : [];
  const followers = log.all('follower').flatMap((follower) => findService(scope.config, follower.service) ?? []);
  return strictestOf([ruleFor(scope, service, changed) ?? ANY_ONE, shown, ...followers.map(ownRuleOf)]);
}
