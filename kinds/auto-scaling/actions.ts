import { type Actions, required } from '../../functions/actions/action.ts';
import type { Service } from '../../shared/config/service.ts';
import { addCapacityAction } from './add-capacity.ts';
import { replaceInstanceAction } from './replace.ts';
import { rollbackRefreshAction } from './rollback.ts';
import { groupOf } from './target.ts';

const targetOf = (service: Service) => required(groupOf(service), 'runsOn.autoScalingGroup');

export const actions = {
  'asg-replace-instance': (_config, service) => replaceInstanceAction(targetOf(service), service),
  'asg-add-capacity': (config, service) => addCapacityAction(targetOf(service), service, config),
  'asg-rollback-refresh': (config, service) => rollbackRefreshAction(targetOf(service), config),
} satisfies Actions;
