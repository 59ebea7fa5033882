import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

export const evidence = defineEvidence({
  settings: { schedule: 'schedule' },
  schema: z.object({
    kind: z.literal('schedule'),
    form: z.enum(['rule', 'schedule']),
    name: z.string(),
    verdict: z.enum([
      'ran',
      /** It started the function, which failed. */
      'ran-and-failed',
      'not-due',
      /** Its metrics cannot say: a run may be under way, or they count other runs too. */
      'unknown',
      'deleted',
      'disabled',
      'no-target',
      'failed-to-invoke',
      'missed',
      /** A rule with no run on record. EventBridge does not say how old a rule is, so it may be new. */
      'never-ran',
      /** Its targets are functions, but not the service's. */
      'other-target',
      /** It will not be due again. */
      'ended',
    ]),
    /** This and the next three are not known of the past. */
    expression: z.string().optional(),
    timeZone: z.string().optional(),
    enabled: z.boolean().optional(),
    targets: z.array(z.string()).optional(),
    /** The run that was judged. For a rate with no fixed start, the time since which there should have been one. */
    dueAt: z.string().optional(),
    nextAt: z.string().optional(),
    lastRunAt: z.string().optional(),
  }),
  // The next run of a rate can come at any time.
  provableAt: ({ expression, nextAt }, action) =>
    action === 'schedule-enable' && expression?.startsWith('cron') ? nextAt : undefined,
});
