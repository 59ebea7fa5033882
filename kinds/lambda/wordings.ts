import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'out-of-memory': ['runtime exited with error: signal: killed'],
    throttled: ['lambda throttling', 'concurrent invocation limit exceeded'],
    'too-large': ['response payload size ... exceeded maximum allowed payload size'],
    'function-timeout': ['task timed out after ... seconds', 'status: timeout', 'sandbox timedout'],
    'bad-setting': ['runtime (handler not found|malformed handler name|invalid entrypoint)'],
    'boot-failed': ['init report ... status: error', 'runtime init error'],
  },
};
