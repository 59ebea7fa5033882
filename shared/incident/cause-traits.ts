export interface CauseTraits {
  /** Of two confirmed causes the deeper leads: it can bring about the other, or must be mended first. */
  readonly depth: number;
  /** `is` may also be "was" or "may be". */
  headline(subject: string, is: string): string;
  /** A broader cause whose fix can help here too, so that a runbook entry for that still matches. */
  readonly refines?: string;
  /** How a person can confirm it. */
  readonly nextCheck: string;
}
