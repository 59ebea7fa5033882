import { type Config, findService } from '../config/config.ts';
import type { IncidentLog, IncidentState } from './board.ts';
import { wasNeverInTrouble } from './chain.ts';
import { type Hold, isHealthy, type NoticeKind, type Urgency } from './records.ts';
import { openingOf, statusOf } from './view.ts';

export const onlyObserves = (config: Config, service: string): boolean =>
  (findService(config, service)?.mode ?? config.mode) === 'observe';

/** The hold that spares people the page for this incident's end. Pizarra's own failure pages all the same. */
export function holdOf({ takenOver, holdEnded, ending }: IncidentState): Hold | undefined {
  return holdEnded || ending?.status === 'failed' ? undefined : takenOver;
}

export function urgencyOf(kind: NoticeKind, log: IncidentLog, config: Config): Urgency {
  if (kind !== 'closed') return 'page';
  const { state } = log;
  const status = statusOf(state);
  const isLeftUnfixed = status === 'escalated' || status === 'expired';
  // With a proposal, the service acted when people were asked, and they are owed the end of that page.
  const wereAsked = state.proposal || state.opened?.purpose?.kind === 'next-fix';
  if (isLeftUnfixed && !wereAsked && onlyObserves(config, openingOf(log).service)) return 'info';
  if (isLeftUnfixed && wasNeverInTrouble(log)) return 'settled';
  // Nobody is needed once all is well, or once a person has decided or has the fault in hand.
  return isHealthy(status) || status === 'rejected' || holdOf(state) ? 'settled' : 'page';
}
