import * as z from 'zod';

/** What an incident was opened to do, where that is more than answering an alarm. */
export const purposeSchema = z.discriminatedUnion('kind', [
  /** Propose the runbook's next entry, as the last one did not help. */
  z.object({ kind: z.literal('next-fix') }),
  z.object({ kind: z.literal('look-again') }),
  /** Propose the action that a person picked. */
  z.object({ kind: z.literal('pick'), action: z.string() }),
  /** Propose the reverse of the action that incident `of` ran. */
  z.object({ kind: z.literal('undo'), of: z.string(), action: z.string() }),
]);

export type Purpose = z.infer<typeof purposeSchema>;
