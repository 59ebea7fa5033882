import { INVESTIGATOR } from '../config/agents.ts';
import type { AgentStatus } from '../contract/agents.ts';

const NEAR_BUDGET = 0.8;
// Less than this is not worth a person's minute, however unusual.
const LEAST_HIGH_COST = 1;
const TIMES_ITS_USUAL = 3;
const TIMES_THE_OTHERS = 10;
const DAYS_FOR_A_HABIT = 3;

/** The most pressing first. */
const STANDING_LABELS = {
  paused: 'Paused',
  failing: 'Model failing',
  costly: 'High cost',
  late: 'Missed a run',
  'near-budget': 'Near budget',
  stopped: 'Last run stopped',
  active: 'Active',
  unused: 'No runs yet',
};

export type Standing = keyof typeof STANDING_LABELS;

export interface RankedAgent extends AgentStatus {
  /** All that needs attention, the most pressing first; or else that it is active or unused. */
  readonly standings: readonly Standing[];
}

const ORDER = Object.keys(STANDING_LABELS);

/** It takes all agents at once, as each one's cost is compared with the others'. */
export function withStandings(agents: readonly AgentStatus[]): RankedAgent[] {
  return agents.map((agent) => {
    const { paused, failing, overdue, today, runs } = agent;
    const found: (Standing | false)[] = [
      paused && 'paused',
      failing !== null && 'failing',
      isCostly(agent, agents) && 'costly',
      overdue && 'late',
      today.budget !== null && today.tokens >= today.budget * NEAR_BUDGET && 'near-budget',
      // A violation pauses every agent but the investigator.
      agent.name === INVESTIGATOR && !paused && Boolean(runs[0]?.violations.length) && 'stopped',
    ];
    const standings = found.filter((standing) => standing !== false);
    return { ...agent, standings: standings.length > 0 ? standings : [runs.length > 0 ? 'active' : 'unused'] };
  });
}

export function labelOf(standing: Standing, { today }: AgentStatus): string {
  const isSpent = standing === 'near-budget' && today.tokens >= (today.budget ?? 0);
  return isSpent ? 'Budget spent' : STANDING_LABELS[standing];
}

export function countOf(standing: Standing, agents: readonly RankedAgent[]): number {
  return agents.filter(({ standings }) => standings.includes(standing)).length;
}

export function needsAttention({ standings: [first] }: RankedAgent): boolean {
  return first !== 'active' && first !== 'unused';
}

/** The most pressing first, and then the most costly today. */
export function byAttention(a: RankedAgent, b: RankedAgent): number {
  const rank = ({ standings: [first = 'unused'] }: RankedAgent) => ORDER.indexOf(first);
  return rank(a) - rank(b) || (b.today.cost ?? 0) - (a.today.cost ?? 0) || a.name.localeCompare(b.name);
}

/** The median cost of its earlier days, once it has had a few. */
export function usualCost({ days, date }: AgentStatus): number | undefined {
  const earlier = days.flatMap((day) => (day.date < date && day.cost ? [day.cost] : []));
  return earlier.length < DAYS_FOR_A_HABIT ? undefined : median(earlier);
}

function isCostly(agent: AgentStatus, all: readonly AgentStatus[]): boolean {
  const cost = agent.today.cost ?? 0;
  if (cost < LEAST_HIGH_COST) return false;
  const usual = usualCost(agent);
  if (usual !== undefined && cost >= usual * TIMES_ITS_USUAL) return true;
  // A usual day within a budget that somebody chose is no surprise.
  if (usual !== undefined && agent.today.budget !== null) return false;
  const others = all.flatMap((other) => (other !== agent && other.today.cost ? [other.today.cost] : []));
  return others.length > 0 && cost >= median(others) * TIMES_THE_OTHERS;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}
