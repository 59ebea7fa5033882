import type { ActionConfig } from '../../shared/config/actions.ts';
import type { Service } from '../../shared/config/service.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import { describeDependency, describeTarget, traitsOfAction } from '../../shared/resources/describe.ts';
import type { Description } from '../../shared/resources/description.ts';
import { withoutNamesakes } from '../resources/namesakes.ts';
import type { Action } from './action.ts';

function describeChanged(service: Service, config: ActionConfig): Description | undefined {
  const dependency = 'dependency' in config ? dependencyNamed(service, config.dependency) : undefined;
  if (dependency) return describeDependency(dependency);
  return traitsOfAction(config).changes === 'service' ? describeTarget(config, service) : undefined;
}

/** The same action, which fails to plan or to start where it would have found a namesake of another account's resource. */
export function fencedAction(service: Service, config: ActionConfig, action: Action): Action {
  const target = describeChanged(service, config);
  const about = target ? [target] : [];
  const running = { about, needs: action.needs.run };
  const { reverse } = action;
  return {
    ...action,
    reverse: reverse && ((done) => fencedAction(service, config, reverse(done))),
    plan: (context) =>
      withoutNamesakes({ about, needs: action.needs.plan }, async (doubt) => {
        const plan = await action.plan(context);
        return doubt && !('declined' in plan) ? { ...plan, sideEffects: [...plan.sideEffects, doubt] } : plan;
      }),
    start: (plan, context) => withoutNamesakes(running, () => action.start(plan, context)),
    poll: (plan, context) => withoutNamesakes(running, () => action.poll(plan, context)),
  };
}
