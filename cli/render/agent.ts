import { dollars, recentCost, totalCost } from '../../shared/agents/spending.ts';
import { byAttention, countOf, labelOf, withStandings } from '../../shared/agents/standing.ts';
import { commandLine, type Whereabouts } from '../../shared/commands.ts';
import type { AgentStatus, AgentVerdict } from '../../shared/contract/agents.ts';
import { BASELINE_RUNS } from '../../shared/guards/growth.ts';
import { oneLine, plural, whole } from '../../shared/text.ts';
import { section, table } from './layout.ts';

const SHOWN_RUNS = 10;

const costText = (cost: number | null) => (cost === null ? '-' : dollars(cost));

/** `note` follows for an agent that may run. */
export function renderVerdict(
  name: string,
  { paused, violations, warnings = [] }: AgentVerdict,
  where: Whereabouts,
  note = '',
): string {
  const cautions = warnings.map((warning) => `Warning: ${oneLine(warning)}`);
  if (!paused) return [`✓ ${name} may run. ${note}`.trim(), ...cautions].join('\n');
  const reasons = violations.map(({ guard, reason }) => `${guard}: ${reason}`);
  const grew = violations.some(({ guard }) => guard === 'growth');
  const advice = `When it is mended: ${commandLine(`agent resume ${name}`, where)}`;
  const orElse = grew ? ' (with --reset-baseline if the growth is intended)' : '';
  return [...section(`✗ ${name} is paused.`, reasons), advice + orElse, ...cautions].join('\n');
}

export function renderAgent(status: AgentStatus, where: Whereabouts): string {
  const { name, description, dueAt, overdue, baseline, failing, date, today, runs } = status;
  const month = recentCost(status);
  const facts = [
    ['Baseline', baseline === null ? `none until ${BASELINE_RUNS} runs` : `${whole(baseline)} tokens an iteration`],
    [`Today (${date}, UTC)`, `${spendingOf(status)} tokens${today.cost === null ? '' : `, ${dollars(today.cost)}`}`],
    ...(month === null ? [] : [['Last 30 days', dollars(month)]]),
    ...(dueAt ? [['Next run', `${overdue ? 'MISSED: it was due at' : 'due at'} ${dueAt}`]] : []),
  ];
  const rows = runs
    .slice(0, SHOWN_RUNS)
    .map(({ id, tokens, iterations, toolCalls, cost, violations, failure }) => [
      id,
      whole(tokens),
      whole(tokens / Math.max(iterations, 1)),
      whole(toolCalls),
      costText(cost),
      [...new Set(violations.map(({ guard }) => guard)), ...(failure ? ['model failed'] : [])].join(', '),
    ]);
  const heading = ['RUN', 'TOKENS', 'PER ITERATION', 'CALLS', 'COST', 'VIOLATIONS'];
  return [
    failing && !status.paused
      ? section(`✗ ${name}'s model is failing.`, [failing, ...(status.warnings ?? [])]).join('\n')
      : renderVerdict(name, status, where),
    [...(description ? [oneLine(description)] : []), table(facts)].join('\n'),
    runs.length > 0 ? table([heading, ...rows]) : 'It has no runs yet.',
  ].join('\n\n');
}

export function renderAgents(statuses: readonly AgentStatus[]): string {
  if (statuses.length === 0) return 'No agents are configured. Add them under "agents".';
  const agents = withStandings(statuses).sort(byAttention);
  const rows = agents.map((status) => [
    status.name,
    status.standings.map((standing) => labelOf(standing, status).toLowerCase()).join(', '),
    status.runs[0]?.at ?? 'never',
    spendingOf(status),
    costText(status.today.cost),
    costText(recentCost(status)),
  ]);
  const heading = ['AGENT', 'STATE', 'LAST RUN', 'TOKENS TODAY', 'COST TODAY', '30 DAYS'];
  const counts = `${countOf('paused', agents)} paused, ${countOf('late', agents)} late, ${countOf('near-budget', agents)} near budget, ${countOf('costly', agents)} of high cost`;
  const today = totalCost(agents.map((agent) => agent.today));
  const month = totalCost(agents.flatMap(({ days }) => days)) ?? 0;
  const costs = today === null ? '' : ` It has cost ${dollars(today)} in all, and the last 30 days ${dollars(month)}.`;
  // Last, since a long table scrolls its start off the screen.
  const summary = `${plural(agents.length, 'agent')}: ${counts}.\nToday is ${agents[0]?.date}, a UTC day.${costs}`;
  return `${table([heading, ...rows])}\n\n${summary}`;
}

function spendingOf({ today: { tokens, budget } }: AgentStatus): string {
  return budget === null ? whole(tokens) : `${whole(tokens)} of ${whole(budget)}`;
}
