import type { Views } from '../../shared/views/view.ts';

export const view: Views = {
  ecs: ({ running, desired, pending, rolloutState, taskDefinition, stoppedTasks, events = [] }) => ({
    title: 'ECS service',
    facts: {
      Running: `${running} of ${desired} tasks`,
      Pending: pending,
      Rollout: rolloutState,
      'Task definition': { code: taskDefinition },
    },
    blocks: [
      {
        list: 'Stopped tasks',
        items: stoppedTasks.map(({ at, reason, exitCode }) => ({
          at,
          text: reason,
          details: [exitCode !== undefined && `exit code ${exitCode}`],
        })),
      },
      { list: 'Events', items: events.map(({ at, message }) => ({ at, text: message })) },
    ],
  }),
};
