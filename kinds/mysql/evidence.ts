import * as z from 'zod';
import { databaseFields, turnedProbeAway } from '../../shared/evidence/database.ts';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

export const evidence = defineEvidence({
  schema: z.object({ kind: z.literal('mysql'), ...databaseFields }),
  isDatabase: true,
  ownFault: turnedProbeAway,
});
