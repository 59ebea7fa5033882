import * as z from 'zod';

/** One alarm's present state. */
export const alarmDataSchema = z.object({
  kind: z.literal('alarm'),
  name: z.string(),
  state: z.enum(['firing', 'resolved', 'insufficient-data']),
  since: z.string().optional(),
  reason: z.string().optional(),
  /** Why it is no check: it is muted, suppressed or has its actions disabled. */
  suppressed: z.string().optional(),
  /** How long after a fix it can first be judged: its evaluation window, and the time that data takes to settle. */
  windowSeconds: z.number(),
});

export const changesDataSchema = z.object({
  kind: z.literal('changes'),
  /** Newest first. */
  changes: z.array(
    z.object({
      at: z.string(),
      /**
       * When the new version first took traffic, where that is later than `at`. Failing that, when its rollout
       * finished, or the time of the look if it is still rolling out. Errors that it causes begin by about then.
       */
      servingAt: z.string().optional(),
      type: z.enum(['deployment', 'configuration']),
      description: z.string(),
      version: z.string().optional(),
      by: z.string().optional(),
    }),
  ),
});
