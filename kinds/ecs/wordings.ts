import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'task-stopped': [
      'essential container in task exited',
      'task failed elb health checks',
      'task failed container health checks',
      'cannot (pull|start|create) container error',
      'resource initialization error',
    ],
    'network-blocked': [
      'there is a connection issue between the task and',
      'check your task network configuration',
      'resource initialization error ... cannot (retrieve|fetch|pull) ... (context deadline exceeded|send request failed)',
    ],
    'instance-failing': ['does not have the agent connected'],
    'boot-failed': [
      'is unable to consistently start tasks successfully',
      'tasks failed to start',
      'deployment circuit breaker',
    ],
  },
};
