import { KIND_ACTIONS } from '../../kinds/parts/actions.ts';
import type { ActionConfig } from '../../shared/config/actions.ts';
import { merged } from '../../shared/config/kind-config.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Action, Actions } from './action.ts';
import { commandAction } from './command.ts';

// Typed so that an action which the configuration allows, and no kind makes, does not compile.
const ACTIONS: Required<Actions> = { command: commandAction, ...merged(KIND_ACTIONS) };

export function actionFor(service: Service, actionName: string): Action {
  const config = Object.hasOwn(service.actions, actionName) ? service.actions[actionName] : undefined;
  if (!config) throw new Error(`${service.name} has no action named "${actionName}"`);
  const make = ACTIONS[config.type] as (config: ActionConfig, service: Service) => Action;
  return make(config, service);
}
