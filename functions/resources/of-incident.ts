import { serviceFor } from '../../shared/alarms/route.ts';
import { findService } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { MARK } from '../../shared/redaction/spans.ts';
import { traitsOfAction } from '../../shared/resources/describe.ts';
import { type Resource, resourceOf, type Scope, targetOf, usersOf } from './identity.ts';

const recorded = (id: string): Resource => ({ id, given: [id], names: [id] });

interface Aim {
  readonly diagnosis?: Pick<Diagnosis, 'subject'>;
  readonly proposal?: Pick<Proposal, 'action' | 'subjects' | 'undoes'>;
}

/** What a fix is aimed at: the diagnosis's subject, unless a person chose the fix. */
export const subjectsOf = ({ diagnosis, proposal }: Aim): string[] =>
  proposal?.subjects ?? (diagnosis ? [diagnosis.subject] : []);

/** All that a fix may change, with its main target first. From the configuration, as the blackboard may redact a name. */
export function targetsOf(scope: Scope, service: Service, aim: Aim): [Resource, ...Resource[]] {
  const subjects = subjectsOf(aim);
  const action = aim.proposal && service.actions[aim.proposal.action];
  const target = targetOf(scope, service, action, subjects[0] ?? service.name);
  const isOpaque = !action || traitsOfAction(action).changes === 'blamed';
  return distinct([target, ...(isOpaque ? subjects : []).map((subject) => resourceOf(scope, service, subject))]);
}

/**
 * All that a fix locks, which is also whose holds stop it and whose approval rules it must meet. No diagnosis has
 * narrowed down what a picked action is for, so besides its targets it takes all that its runbook entries could blame.
 */
export function lockedBy(scope: Scope, service: Service, aim: Aim): [Resource, ...Resource[]] {
  const blamable = aim.proposal?.undoes ? [] : (aim.proposal?.subjects ?? []);
  return distinct([
    ...targetsOf(scope, service, aim),
    ...blamable.map((subject) => resourceOf(scope, service, subject)),
  ]);
}

function distinct([first, ...rest]: [Resource, ...Resource[]]): [Resource, ...Resource[]] {
  const others = rest.filter(({ id }) => id !== first.id);
  return [first, ...new Map(others.map((other) => [other.id, other])).values()];
}

/** The incident's service, what its diagnosis blames and what its fix locks. Until there is a diagnosis, any of them. */
export function resourcesOf(scope: Scope, log: IncidentLog): Resource[] {
  const { diagnosis, proposal, follows } = log.state;
  const name = openingOf(log).service;
  const service = findService(scope.config, name);
  const fixed = proposal?.resource ?? follows?.resource;
  const named = [`service:${name}`, ...(fixed && !fixed.includes(MARK) ? [fixed] : [])].map(recorded);
  if (!service) return named;
  const blamed = diagnosis ? [diagnosis.subject] : [...Object.keys(service.dependencies), ...service.calls];
  return [
    ...[name, ...blamed].map((subject) => resourceOf(scope, service, subject)),
    ...(proposal ? lockedBy(scope, service, log.state) : []),
    ...named,
  ];
}

/** What the diagnosis blames, unless that is the service itself. */
export function blamedElsewhere(scope: Scope, log: IncidentLog): Resource | undefined {
  const service = findService(scope.config, openingOf(log).service);
  if (!service || !log.state.diagnosis) return undefined;
  const blamed = resourceOf(scope, service, log.state.diagnosis.subject);
  return blamed.given.includes(`service:${service.name}`) ? undefined : blamed;
}

/**
 * The services that the incident's notices concern. Those that share the blamed resource come from the configuration,
 * so the first notice of an outage can list them without waiting for their alarms.
 */
export function servicesAffected(scope: Scope, log: IncidentLog): string[] {
  const name = openingOf(log).service;
  // Once a service has been renamed, its channels are found by its alarms.
  const renamed = findService(scope.config, name) ? [] : log.all('alert').map((one) => serviceFor(scope.config, one));
  // One that came after the end is in no notice.
  const endedAt = log.entries.findIndex(({ field }) => field === 'ending');
  const inTime = new Set(log.entries.slice(0, endedAt < 0 ? undefined : endedAt).map(({ field }) => field));
  const followers = log.all('follower').filter(({ id }) => inTime.has(`follower:${id}`));
  const blamed = blamedElsewhere(scope, log);
  return [
    ...new Set([
      name,
      ...renamed.flatMap((service) => service?.name ?? []),
      ...followers.map(({ service }) => service),
      ...(blamed ? usersOf(scope, blamed) : []),
      ...servicesAsked(scope, log),
    ]),
  ];
}

/** Those whose own group must approve the fix. Its members may listen only on their service's channels. */
function servicesAsked(scope: Scope, log: IncidentLog): string[] {
  const service = log.state.proposal?.approval && findService(scope.config, openingOf(log).service);
  const users = service ? lockedBy(scope, service, log.state).flatMap((resource) => usersOf(scope, resource)) : [];
  return users.filter((name) => findService(scope.config, name)?.approval.group);
}

/** The services affected, and the users of what the fix changes, which need not be the resource that is blamed. */
export function servicesTouched(scope: Scope, log: IncidentLog): string[] {
  const { proposal } = log.state;
  const service = findService(scope.config, openingOf(log).service);
  const changed = proposal && service ? targetsOf(scope, service, log.state) : [];
  return [...new Set([...servicesAffected(scope, log), ...changed.flatMap((resource) => usersOf(scope, resource))])];
}
