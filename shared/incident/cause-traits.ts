export interface CauseTraits {
  /** Of two causes the deeper leads: it can bring about the other, or must be mended first. */
  readonly depth: number;
  /** `is` may also be "was" or "may be". */
  headline(subject: string, is: string): string;
  /**
   * Where it lies. A release is blamed only for the service's `own` causes, and an error is attributed to a
   * dependency only for those of a `dependency`.
   * @default 'own'
   */
  readonly place?: 'own' | 'outside' | 'dependency' | 'queue';
  /** Broader causes whose fix can help here too, so that a runbook entry for one of them still matches. */
  readonly refines?: readonly string[];
  /** How a person can confirm it. */
  readonly nextCheck: string;
}
