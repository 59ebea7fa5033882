import type { Diagnosis } from '../incident/diagnosis.ts';
import type { Proposal } from '../incident/proposal.ts';
import type { Status } from '../incident/records.ts';

/** What people are told. A plain webhook receives exactly this, as JSON. */
export interface Notice {
  readonly kind: 'approval-requested' | 'reminder' | 'closed' | 'agent' | 'test';
  /** The same for every notice of one incident, or of one agent. */
  readonly thread: string;
  /** The id of the first incident of its chain of follow-ups, which is its own where there is none. */
  readonly chain?: string;
  /** The threads of earlier incidents of its chain, whose pages this notice takes the place of. */
  readonly replaces?: readonly string[];
  /** `page`: a person is needed. `settled`: nobody is needed any more. `info`: a fault of a service that is only observed. */
  readonly urgency: 'page' | 'settled' | 'info';
  readonly title: string;
  /** The body: plain sentences, which may hold alarm, log or model text. */
  readonly lines: readonly string[];
  /** Every service that it concerns; empty for an agent. */
  readonly services: readonly string[];
  readonly account?: string;
  readonly region?: string;
  /** A page of the console. Opening it decides nothing. */
  readonly link?: string;
  readonly incident?: {
    readonly id: string;
    readonly service: string;
    readonly status: Status;
    readonly diagnosis: Diagnosis | null;
    readonly proposal: Proposal | null;
  };
  /** The end of the blackboard's chain when the incident ended. */
  readonly head?: { readonly seq: number; readonly hash: string };
}
