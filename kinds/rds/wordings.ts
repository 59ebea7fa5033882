import type { Wordings } from '../../shared/logs/signatures/signature.ts';

export const wordings: Wordings = {
  databaseWords: ['(rds|aurora)'],
  phrases: {
    'failing-over': [
      '(multi az|multi az instance|cross az|same az|rds initiated|customer initiated|db instance|db cluster) failover',
    ],
    'database-login-refused': ['rds proxy has no credentials'],
  },
};
