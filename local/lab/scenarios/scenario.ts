import type { Cause } from '../../../shared/incident/causes.ts';
import type { Diagnosis } from '../../../shared/incident/diagnosis.ts';
import type { Lab } from '../lab.ts';

export interface Expectation {
  readonly cause: Cause;
  /** The lab's own service unless given. */
  readonly subject?: string;
  /** The most that the evidence supports. */
  readonly confidence: Diagnosis['confidence'];
  /** The runbook's action that should be proposed; none unless given. */
  readonly proposal?: string;
  /** A second fault, which must be among the alternatives. */
  readonly alongside?: Cause;
  /** The key of a probe that must be named as a gap. */
  readonly gap?: string;
}

/** One real fault, and what a good responder makes of it. */
export interface Scenario {
  readonly name: string;
  /** What is done to the lab, in one sentence. */
  readonly story: string;
  readonly expected: Expectation;
  /** It invites a wrong conclusion. */
  readonly trap?: boolean;
  /** It needs an installed PostgreSQL server, not PGlite. */
  readonly needsServer?: boolean;
  /** Further programs that must be installed, as `findProgram` looks for them. */
  readonly programs?: readonly string[];
  /** No alarm fires; a worried person asks. */
  readonly byHand?: boolean;
  /** Breaks a lab that has been serving customers. */
  stage(lab: Lab): Promise<unknown>;
}
