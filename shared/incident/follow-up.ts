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

export type Chosen = Extract<Purpose, { action: string }>;

/** A chain of follow-ups ends here, whoever asks. */
export const LONGEST_CHAIN = 20;

/** A person named the action, so the runbook does not choose it and the diagnosis is not its reason. */
export function isChosen(purpose: Purpose | undefined): purpose is Chosen {
  return purpose?.kind === 'pick' || purpose?.kind === 'undo';
}

/** What a proposal would run, for a sentence: "scale-out", or "the undo of scale-out". */
export const nameOfFix = ({ action, undoes }: { action: string; undoes?: string }): string =>
  undoes ? `the undo of ${action}` : action;

/** The same, to begin a sentence with. */
export const sentenceAbout = (proposal: { action: string; undoes?: string }): string =>
  proposal.undoes ? `The undo of ${proposal.action}` : proposal.action;
