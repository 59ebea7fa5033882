import type { Destination } from './destinations.ts';

/** Who is to get a notice. */
export interface Verdict {
  readonly channels: readonly Destination[];
  /** Why nobody is. */
  readonly withheld?: string;
  /** The incident whose notice says as much. */
  readonly through?: string;
  /** That reason runs out, so the notice must be judged again. */
  readonly forNow?: boolean;
  /** A line to add to what they are told. */
  readonly remark?: string;
  /** To call once a channel has taken it. */
  readonly onReceipt?: () => Promise<unknown>;
}
