import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'task-stopped': [
      'essential container in task exited',
      'task failed elb health checks',
      'cannotpullcontainererror',
      'resourceinitializationerror',
    ],
  },
};
