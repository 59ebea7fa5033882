import type { Actions } from '../../functions/actions/action.ts';
import { required } from '../../functions/actions/action.ts';
import { rdsRestartAction } from './restart.ts';
import { rdsTargetOf } from './target.ts';

export const actions = {
  'rds-restart'(config, { dependencies }) {
    const target = required(rdsTargetOf(dependencies[config.dependency]), 'a dependency with rds or rdsCluster');
    return rdsRestartAction(target, config);
  },
} satisfies Actions;
