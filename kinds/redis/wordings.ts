import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  type: 'redis',
  phrases: {
    'out-of-memory': ['oom command not allowed'],
    'read-only': ['against a read only replica'],
    'cache-unavailable': [
      'reached the max retries per request limit',
      "stream isn't writeable",
      'redis is loading the dataset',
      'max number of clients reached',
      'misconf redis',
      'clusterdown',
    ],
    'access-denied': ['wrongpass', 'noauth authentication required'],
  },
};
