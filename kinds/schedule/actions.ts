import { type Actions, required } from '../../functions/actions/action.ts';
import { regionOfService } from '../../shared/resources/describe.ts';
import { enableAction } from './enable.ts';
import { scheduleTargetOf } from './target.ts';

export const actions = {
  'schedule-enable': (_config, service) =>
    enableAction(required(scheduleTargetOf(service, regionOfService(service)), 'schedule.rule')),
} satisfies Actions;
