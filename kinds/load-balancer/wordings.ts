import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'task-stopped': ['target failed health checks'],
  },
};
