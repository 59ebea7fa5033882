import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'out-of-memory': ['runtime exited with error: signal: killed'],
    throttled: ['lambdathrottling'],
    'function-timeout': ['task timed out after', 'status: timeout', 'sandbox.timedout'],
  },
};
