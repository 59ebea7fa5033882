import { recentCost } from '../../shared/agents/spending.ts';
import { byAttention, needsAttention, type RankedAgent, type Standing } from '../../shared/agents/standing.ts';

interface Filter {
  readonly label: string;
  keeps(agent: RankedAgent): boolean;
}

interface Sort {
  readonly label: string;
  compare(a: RankedAgent, b: RankedAgent): number;
}

const standing = (label: string, wanted: Standing): Filter => ({
  label,
  keeps: ({ standings }) => standings.includes(wanted),
});

const most = (label: string, amount: (agent: RankedAgent) => number): Sort => ({
  label,
  compare: (a, b) => amount(b) - amount(a) || byAttention(a, b),
});

export const FILTERS = new Map<string, Filter>([
  ['attention', { label: 'Needs attention', keeps: needsAttention }],
  ['paused', standing('Paused', 'paused')],
  ['late', standing('Late', 'late')],
  ['near-budget', standing('Near budget', 'near-budget')],
  ['costly', standing('High cost', 'costly')],
  ['active', standing('Active', 'active')],
  ['unused', standing('No runs yet', 'unused')],
]);

export const SORTS = new Map<string, Sort>([
  ['cost', most('Cost today', ({ today }) => today.cost ?? -1)],
  ['month', most('Cost, 30 days', (agent) => recentCost(agent) ?? -1)],
  ['tokens', most('Tokens today', ({ today }) => today.tokens)],
  ['budget', most('Budget used', ({ today }) => (today.budget ? today.tokens / today.budget : -1))],
  ['last-run', most('Last run', ({ runs }) => (runs[0] ? Date.parse(runs[0].at) : 0))],
  ['name', { label: 'Name', compare: (a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }) }],
]);

/** What the address says of the list. An empty value is the default. */
export type Selection = Record<'q' | 'show' | 'sort', string>;

export function selectionIn(query: URLSearchParams): Selection {
  const [show, sort] = [query.get('show') ?? '', query.get('sort') ?? ''];
  return { q: query.get('q') ?? '', show: FILTERS.has(show) ? show : '', sort: SORTS.has(sort) ? sort : '' };
}

export function selected(agents: readonly RankedAgent[], { q, show, sort }: Selection): RankedAgent[] {
  const words = q.toLowerCase().split(/\s+/);
  return agents
    .filter(({ name, description }) =>
      words.every((word) => `${name} ${description ?? ''}`.toLowerCase().includes(word)),
    )
    .filter((agent) => FILTERS.get(show)?.keeps(agent) ?? true)
    .sort(SORTS.get(sort)?.compare ?? byAttention);
}
