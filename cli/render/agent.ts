import { dollars, totalCost } from '../../shared/agents/spending.ts';
import { byAttention, labelOf, withStandings } from '../../shared/agents/standing.ts';
import { commandLine, type Whereabouts } from '../../shared/commands.ts';
import type { AgentStatus, AgentVerdict } from '../../shared/contract/agents.ts';
import { BASELINE_RUNS } from '../../shared/guards/growth.ts';
import { oneLine } from '../../shared/text.ts';
import { section, table } from './layout.ts';

const SHOWN_RUNS = 10;

const amount = (value: number) => Math.round(value).toLocaleString('en-US');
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
  const { name, description, dueAt, overdue, baseline, failing, date, today, days, runs } = status;
  const month = totalCost(days);
  const facts = [
    ['Baseline', baseline === null ? `none until ${BASELINE_RUNS} runs` : `${amount(baseline)} tokens an iteration`],
    [`Today (${date}, UTC)`, `${spendingOf(status)} tokens${today.cost === null ? '' : `, ${dollars(today.cost)}`}`],
    ...(month === null ? [] : [['Last 30 days', dollars(month)]]),
    ...(dueAt ? [['Next run', `${overdue ? 'MISSED: it was due at' : 'due at'} ${dueAt}`]] : []),
  ];
  const rows = runs
    .slice(0, SHOWN_RUNS)
    .map(({ id, tokens, iterations, toolCalls, cost, violations, failure }) => [
      id,
      amount(tokens),
      amount(tokens / Math.max(iterations, 1)),
      amount(toolCalls),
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
  const rows = withStandings(statuses)
    .sort(byAttention)
    .map((status) => [
      status.name,
      status.standings.map((standing) => labelOf(standing, status).toLowerCase()).join(', '),
      status.runs[0]?.at ?? 'never',
      spendingOf(status),
      costText(status.today.cost),
    ]);
  const total = totalCost(statuses.map(({ today }) => today));
  const footer = `Today is ${statuses[0]?.date}, a UTC day.${total === null ? '' : ` It has cost ${dollars(total)} in all.`}`;
  return `${table([['AGENT', 'STATE', 'LAST RUN', 'TOKENS TODAY', 'COST'], ...rows])}\n\n${footer}`;
}

function spendingOf({ today: { tokens, budget } }: AgentStatus): string {
  return budget === null ? amount(tokens) : `${amount(tokens)} of ${amount(budget)}`;
}
