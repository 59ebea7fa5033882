import type { Channel } from '../../shared/config/channels.ts';
import type { Notice } from '../../shared/contract/notice.ts';
import { oneLine } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** Goes with an incident's notice, for a channel that shows the whole plan itself and keeps its message up to date. */
export interface Source {
  readonly runtime: Runtime;
  readonly board: Board;
  /** The notice's lines, without those about the proposal. */
  readonly background: readonly string[];
}

/** One try at telling one channel. It throws when the notice was not taken. */
export type Send<Type extends Channel['type']> = (
  channel: Extract<Channel, { type: Type }>,
  notice: Notice,
  signal: AbortSignal,
  source?: Source,
) => Promise<void>;

/** The other side answered, and did not take the notice. */
export class NoticeRefused extends Error {
  override readonly name = 'NoticeRefused';

  constructor(
    message: string,
    /** How long to wait at least before another try; absent when another try would get the same answer. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** What stands under the body, for channels that people read. */
export function footerOf({ account, region, incident, head, lines }: Notice): string[] {
  const said = (fact: string) => lines.some((line) => line.includes(fact));
  const facts = [
    incident && !said(incident.id) && `Incident ${incident.id}`,
    account && !said(account) && `Account ${account}`,
    region && !said(region) && `Region ${region}`,
    head && !said(head.hash) && `The log ends at #${head.seq}, hash ${head.hash}`,
  ];
  return facts.filter((fact) => typeof fact === 'string').map(oneLine);
}
