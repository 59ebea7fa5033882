import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';

/** `free` leaves out what is reserved for root, as `df` does, so `used` and `free` need not add up to the whole. */
const usage = z.object({
  used: z.number(),
  free: z.number(),
  /** Writes fail, or are about to. */
  full: z.boolean(),
  /** The configured limit, in percent, where it has been reached. */
  overLimit: z.number().optional(),
});

export type Usage = z.infer<typeof usage>;

export const evidence = defineEvidence({
  schema: z.object({
    kind: z.literal('disk'),
    path: z.string(),
    bytes: usage,
    /** Absent on a file system that has no fixed number of them. */
    inodes: usage.optional(),
  }),
});

export const percentUsed = ({ used, free }: Pick<Usage, 'used' | 'free'>) => Math.floor((100 * used) / (used + free));
