import type { Cause } from '../incident/causes.ts';
import type { Citation, Diagnosis } from '../incident/diagnosis.ts';
import type { Facts } from './facts.ts';

export type Gap = Diagnosis['gaps'][number];
export type RuledOut = Diagnosis['ruledOut'][number];

/** One thing that may be wrong. */
export interface Finding {
  readonly cause: Cause;
  readonly subject: string;
  /** A direct look at the thing blamed showed it. */
  readonly confirmed: boolean;
  readonly summary: string;
  readonly citations: readonly Citation[];
  /**
   * A `symptom` gives way to a cause that explains it. An `aside` is worth a mention, and is never the diagnosis.
   * @default 'cause'
   */
  readonly role?: 'cause' | 'symptom' | 'aside';
  /**
   * How strong an unconfirmed finding is, on the scale of log patterns: one plain error is 1, ten known ones are 4.
   * @default 2
   */
  readonly weight?: number;
  /**
   * A `strong` finding comes before a `usual` one, whatever their depth. A `weak` suspicion explains no symptom.
   * @default 'usual'
   */
  readonly strength?: 'weak' | 'usual' | 'strong';
  /** When it began, in milliseconds since 1970, where that is known. */
  readonly beganAt?: number;
  /** A cause that it usually gives way to, but which it explains this time. */
  readonly explains?: Cause;
  /** It has happened and ended, so a confirmed fault that goes on comes first. */
  readonly over?: boolean;
  /** A passing check of the subject does not rule it out. */
  readonly escapesChecks?: boolean;
}

/** A rule reports a gap where what a probe saw may be the probe's own fault. */
export type Rule = (facts: Facts) => (Finding | Gap | RuledOut)[];
