import { didYouMean } from '../nearest.ts';
import { dependencyNamed } from '../resources/dependencies.ts';
import { traitsOfAction } from '../resources/describe.ts';
import type { ActionConfig } from './actions.ts';
import { crossCheck } from './cross-check.ts';
import type { ServiceFields } from './service.ts';
import { kindKeys } from './sources.ts';

const LONGEST_COMMAND_MS = 6 * 3_600_000;

/** The rest of a sentence about a name that is not among the known ones. */
export function unknownName(kind: string, name: string, known: readonly string[], owner: string): string {
  const list = known.length > 0 ? ` Use one of ${known.slice(0, 20).join(', ')}, or add it.` : ' Add it first.';
  return `names the ${kind} "${name}", which ${owner} does not have.${didYouMean(name, known) || list}`;
}

const runbookNamesActions = crossCheck<ServiceFields>(['runbook.*.action', 'actions.*'], (service, complain) => {
  const known = Object.keys(service.actions);
  for (const [index, { action }] of service.runbook.entries()) {
    if (action === undefined || known.includes(action)) continue;
    complain(['runbook', index, 'action'], unknownName('action', action, known, 'this service'));
  }
});

const actionsHaveTargets = crossCheck<ServiceFields>(
  ['actions.*.type', 'actions.*.dependency', 'dependencies.*.type', 'runsOn.*.*', ...Object.keys(kindKeys)],
  (service, complain) => {
    for (const [name, action] of Object.entries(service.actions)) {
      const misfit = misfitOf(action, service);
      if (misfit) complain(['actions', name, 'dependency' in action ? 'dependency' : 'type'], misfit);
    }
  },
);

function misfitOf(action: ActionConfig, service: ServiceFields): string | undefined {
  if ('dependency' in action && !dependencyNamed(service, action.dependency)) {
    return unknownName('dependency', action.dependency, Object.keys(service.dependencies), 'this service');
  }
  return traitsOfAction(action).misfit?.(action, service);
}

const commandsCanRun = crossCheck<ServiceFields>(['actions.*.command', 'actions.*.undo'], ({ actions }, complain) => {
  for (const [name, action] of Object.entries(actions)) {
    if (action.type !== 'command') continue;
    for (const key of ['command', 'undo'] as const)
      if (action[key]?.[0] === '') complain(['actions', name, key], 'must begin with the program to run');
    if (action.timeout > LONGEST_COMMAND_MS) complain(['actions', name, 'timeout'], 'must be at most 6h');
  }
});

export const SERVICE_CHECKS = [runbookNamesActions, actionsHaveTargets, commandsCanRun];
