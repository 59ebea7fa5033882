import type { Actions } from '../../functions/actions/action.ts';
import { required } from '../../functions/actions/action.ts';
import type { Service } from '../../shared/config/service.ts';
import { ecsRedeployAction } from './redeploy.ts';
import { ecsRollbackAction } from './rollback.ts';
import { ecsScaleAction } from './scale.ts';
import { ecsTargetOf } from './target.ts';

const targetOf = (service: Service) => required(ecsTargetOf(service), 'runsOn.ecs');

export const actions = {
  'ecs-redeploy': (_config, service) => ecsRedeployAction(targetOf(service)),
  'ecs-rollback': (config, service) => ecsRollbackAction(targetOf(service), config),
  'ecs-scale': (config, service) => ecsScaleAction(targetOf(service), config),
} satisfies Actions;
