import { KIND_ACTIONS } from '../../kinds/parts/actions.ts';
import { merged } from '../../shared/config/kind-config.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Action, Actions } from './action.ts';
import { makeAction } from './action.ts';
import { commandAction } from './command.ts';

// Typed so that an action which the configuration allows, and no kind makes, does not compile.
const ACTIONS: Required<Actions> = { command: commandAction, ...merged(KIND_ACTIONS) };

/** For the construct, which reads what every action needs. A function uses `loadAction`. */
export const actionFor = (service: Service, name: string): Action => makeAction(ACTIONS, service, name);
