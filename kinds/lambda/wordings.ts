import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  phrases: {
    'out-of-memory': ['runtime exited with error: signal: killed'],
    throttled: ['lambda throttling', 'concurrent invocation limit exceeded'],
    'too-large': ['response payload size ... exceeded maximum allowed payload size'],
    'function-timeout': [
      'task timed out after ... seconds',
      'status: timeout',
      'sandbox timedout',
      'script timed out ... bref',
      'lambda unknown ... task timed out',
      'lambda (function |)(hit|reached) (its |)timeout',
      'lambda execution time reached',
    ],
    'bad-setting': ['runtime (handler not found|malformed handler name|invalid entrypoint)'],
    'access-denied': ['invalid permissions on lambda function'],
    'over-quota': ['unreserved concurrent execution below'],
    'boot-failed': ['init report ... status: error', 'runtime init error'],
  },
};
