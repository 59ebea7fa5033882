import { LOCAL_MODE } from '../../functions/approvers/rights.ts';
import { groupsNamedIn, ruleFor } from '../../functions/approvers/rule.ts';
import { targetOf } from '../../functions/resources/identity.ts';
import { machineUser } from '../../local/engine/local-callers.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import { GENERAL_GROUP } from '../../shared/config/people.ts';
import type { Service } from '../../shared/config/service.ts';
import { ruleText, tally } from '../../shared/incident/approval.ts';
import { didYouMean } from '../../shared/nearest.ts';

/** The fixes that this machine's one user cannot approve alone, and the groups of people that mean nothing. */
export function approverWarnings(config: Config): string[] {
  return [...beyondOnePerson(config), ...unusedGroups(config)];
}

function beyondOnePerson(config: Config): string[] {
  const user = machineUser(config);
  const beyond = servicesOf(config).flatMap((service) => {
    const rule = strictestRuleOf(config, service);
    return rule && tally(rule, [user]).missing > 0 ? `${service.name} (${ruleText(rule)})` : [];
  });
  if (beyond.length === 0) return [];
  return [`${LOCAL_MODE}, ${user.name}, who cannot alone approve every fix for ${beyond.join(', ')}.`];
}

/** Which resource a fix changes depends on the diagnosis, so this takes every one that it could. */
function strictestRuleOf(config: Config, service: Service) {
  const scope = { config, deployment: {} };
  const actions = Object.values(service.actions);
  if (actions.length === 0) return ruleFor(scope, service, []);
  const subjects = [service.name, ...Object.keys(service.dependencies), ...service.calls];
  const targets = subjects.flatMap((subject) => actions.map((action) => targetOf(scope, service, action, subject)));
  return ruleFor(scope, service, targets);
}

function unusedGroups(config: Config): string[] {
  const known = [GENERAL_GROUP, ...groupsNamedIn(config)];
  return Object.entries(config.people ?? {}).flatMap(([address, { groups = [] }]) =>
    groups
      .filter((group) => !known.includes(group))
      .map(
        (group) => `${address} is in the group ${group}, which no service's approval names.${didYouMean(group, known)}`,
      ),
  );
}
