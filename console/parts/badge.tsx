import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { isFinal, isHealthy, type Status } from '../../shared/incident/records.ts';
import { isWaiting } from '../../shared/incident/terms.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'model' | 'plain';

export interface Appearance {
  readonly label: string;
  readonly tone: Tone;
  readonly icon?: IconName;
}

export const STATUS_APPEARANCES: Record<Status, Required<Appearance>> = {
  investigating: { label: 'Investigating', tone: 'busy', icon: 'working' },
  'awaiting-approval': { label: 'Awaiting approval', tone: 'warn', icon: 'clock' },
  remediating: { label: 'Remediating', tone: 'busy', icon: 'working' },
  verifying: { label: 'Verifying', tone: 'busy', icon: 'working' },
  resolved: { label: 'Resolved', tone: 'good', icon: 'check' },
  recovered: { label: 'Recovered', tone: 'good', icon: 'check' },
  rejected: { label: 'Rejected', tone: 'plain', icon: 'cross' },
  expired: { label: 'Expired', tone: 'warn', icon: 'unseen' },
  escalated: { label: 'Escalated', tone: 'bad', icon: 'person' },
  failed: { label: 'Failed', tone: 'bad', icon: 'warning' },
};

export const WAITING = { label: 'Waiting for a fix', tone: 'busy', icon: 'link' } as const;

export function appearanceOf({ status, follows, ending, needsPerson }: IncidentSummary): Required<Appearance> {
  if (isWaiting({ status, follows })) return WAITING;
  return ending && !needsPerson ? pastAppearanceOf(status) : STATUS_APPEARANCES[status];
}

/** A bad ending that asks nothing of the reader loses its colour. */
export function pastAppearanceOf(status: Status): Required<Appearance> {
  const look = STATUS_APPEARANCES[status];
  return isFinal(status) && !isHealthy(status) ? { ...look, tone: 'plain' } : look;
}

export function Badge({ label, tone, icon }: Appearance) {
  return (
    <span class={`badge ${tone}`}>
      {icon && <Icon name={icon} />}
      {label}
    </span>
  );
}
