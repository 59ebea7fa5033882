import { recentCost } from '../../shared/agents/spending.ts';
import { countOf, type RankedAgent } from '../../shared/agents/standing.ts';
import { plural } from '../../shared/text.ts';
import { brief } from '../format.ts';
import { Empty } from '../parts/states.tsx';
import { Ago } from '../parts/time.tsx';
import { links } from '../routes.ts';
import { CostChart } from './cost-chart.tsx';
import { APPEARANCES, costText, GUARDS, Standings } from './labels.tsx';
import { FILTERS, type Selection, SORTS, selected } from './selection.ts';

const COUNTED = ['paused', 'late', 'near-budget', 'costly'] as const;

interface ListProps {
  agents: readonly RankedAgent[];
  selection: Selection;
}

export function AgentList({ agents, selection }: ListProps) {
  const shown = selected(agents, selection);
  const all = plural(agents.length, 'agent');
  return (
    <div class="stack">
      <Counts agents={agents} selection={selection} />
      <CostChart agents={agents} today={agents[0]?.date ?? ''} />
      <Controls selection={selection} />
      {shown.length === 0 ? (
        <Empty icon="dash" title="No agent matches">
          <a href={links.agents()}>Show all {all}</a>
        </Empty>
      ) : (
        <div class="card">
          <div class="agent-row headings muted">
            <span class="who" role="status">
              {shown.length === agents.length ? all : `${shown.length} of ${all}`}
            </span>
            <span class="state">State</span>
            <span class="last">Last run</span>
            <span class="used">Tokens today</span>
            <span class="cost">Cost today</span>
            <span class="month">30 days</span>
          </div>
          <ul aria-label="Agents">
            {shown.map((agent) => (
              <Row key={agent.name} agent={agent} selection={selection} />
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}

function Counts({ agents, selection }: ListProps) {
  return (
    <nav class="agent-counts" aria-label="Counts">
      {COUNTED.map((show) => {
        const count = countOf(show, agents);
        const isOn = selection.show === show;
        return (
          <a
            key={show}
            class={`card ${count > 0 ? APPEARANCES[show].tone : 'none'}`}
            href={links.agents({ sort: selection.sort, show: isOn ? '' : show })}
            aria-current={isOn}
          >
            <strong>{count}</strong> {FILTERS.get(show)?.label}
          </a>
        );
      })}
    </nav>
  );
}

function Controls({ selection }: { selection: Selection }) {
  const choice = (
    key: 'show' | 'sort',
    label: string,
    usual: string,
    options: ReadonlyMap<string, { label: string }>,
  ) => (
    <select
      aria-label={label}
      value={selection[key]}
      onChange={(event) => location.assign(links.agents({ ...selection, [key]: event.currentTarget.value }))}
    >
      <option value="">{usual}</option>
      {[...options].map(([value, option]) => (
        <option value={value}>{option.label}</option>
      ))}
    </select>
  );
  return (
    <div class="agent-controls">
      <Search selection={selection} />
      {choice('show', 'Show', 'All agents', FILTERS)}
      {choice('sort', 'Sort by', 'Attention first', SORTS)}
    </div>
  );
}

function Search({ selection }: { selection: Selection }) {
  // The address follows a moment after each key, so the field is set from it only when it says something else.
  const follow = (input: HTMLInputElement | null) => {
    const typed = new URLSearchParams(location.hash.split('?')[1]).get('q') ?? '';
    if (input && input.value !== typed) input.value = typed;
  };
  return (
    <input
      ref={follow}
      type="search"
      aria-label="Search"
      placeholder="Search by name or description"
      // It replaces the address, so that Back does not go through each letter.
      onInput={(event) => location.replace(links.agents({ ...selection, q: event.currentTarget.value }))}
    />
  );
}

function Row({ agent, selection }: { agent: RankedAgent; selection: Selection }) {
  const { name, today, runs, standings, violations } = agent;
  // Several badges leave no room for it.
  const pausedFor = standings.length === 1 && violations[0]?.guard;
  return (
    <li>
      <a class={standings.includes('costly') ? 'agent-row costly' : 'agent-row'} href={links.agent(name, selection)}>
        <strong class="who" title={agent.description ?? undefined}>
          {name}
        </strong>
        <span class="state">
          <Standings agent={agent} />
          {pausedFor && <span class="muted wide-only">{GUARDS[pausedFor]}</span>}
        </span>
        <span class="last muted">{runs[0] && <Ago at={runs[0].at} />}</span>
        <span class="used muted">
          {brief(today.tokens)}
          {today.budget === null ? <span class="unit"> tokens</span> : ` of ${brief(today.budget)}`}
        </span>
        <span class="cost">{costText(today.cost)}</span>
        <span class="month muted">
          {costText(recentCost(agent))}
          <span class="unit"> in 30 days</span>
        </span>
      </a>
    </li>
  );
}
