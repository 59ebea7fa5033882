import { dollars } from '../../shared/agents/spending.ts';
import { labelOf, type RankedAgent, type Standing } from '../../shared/agents/standing.ts';
import type { Violation } from '../../shared/contract/agents.ts';
import { type Appearance, Badge } from '../parts/badge.tsx';

export const GUARDS: Record<Violation['guard'], string> = {
  stuck: 'Stuck',
  budget: 'Over budget',
  growth: 'Tokens growing',
  output: 'Bad output',
};

export const APPEARANCES: Record<Standing, Omit<Appearance, 'label'>> = {
  paused: { tone: 'bad', icon: 'pause' },
  failing: { tone: 'bad', icon: 'warning' },
  costly: { tone: 'bad', icon: 'warning' },
  late: { tone: 'warn', icon: 'clock' },
  'near-budget': { tone: 'warn', icon: 'warning' },
  stopped: { tone: 'warn', icon: 'warning' },
  active: { tone: 'good', icon: 'check' },
  unused: { tone: 'plain' },
};

export function Standings({ agent }: { agent: RankedAgent }) {
  return (
    <>
      {agent.standings.map((standing) => (
        <Badge key={standing} label={labelOf(standing, agent)} {...APPEARANCES[standing]} />
      ))}
    </>
  );
}

export function costText(cost: number | null): string {
  return cost === null ? '–' : dollars(cost);
}

/** `9 May`, for a UTC date. */
export function dayText(date: string): string {
  return new Date(date).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
}
