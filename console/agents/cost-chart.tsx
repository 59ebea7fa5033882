import { useState } from 'preact/hooks';
import { dollars, lastDates, totalCost } from '../../shared/agents/spending.ts';
import type { AgentDay, AgentStatus } from '../../shared/contract/agents.ts';
import { plural, whole } from '../../shared/text.ts';
import { links } from '../routes.ts';
import { dayText } from './labels.tsx';

/** A day with any spending stays visible, however large the highest day is. */
const heightOf = (amount: number, top: number) => (amount > 0 ? `max(2px, ${(amount / top) * 100}%)` : '0%');

/** What the agents cost together on each of the last 30 UTC days. If none has prices, it shows their tokens. */
export function CostChart({ agents, today }: { agents: readonly AgentStatus[]; today: string }) {
  const [picked, pick] = useState<string>();
  const all = agents.flatMap(({ name, days }) => days.map((day) => ({ ...day, name })));
  const isPriced = totalCost([...all, ...agents.map((agent) => agent.today)]) !== null;
  const sum = (days: readonly AgentDay[]) =>
    isPriced ? (totalCost(days) ?? 0) : days.reduce((total, { tokens }) => total + tokens, 0);
  const text = isPriced ? dollars : whole;
  const noun = isPriced ? 'Cost' : 'Tokens';

  const dates = lastDates(today);
  const on = (date: string) => all.filter((day) => day.date === date);
  const top = Math.max(...dates.map((date) => sum(on(date))));
  const shown = picked ?? today;
  const [largest] = on(shown).sort((a, b) => sum([b]) - sum([a]));
  const unpriced = agents.filter((agent) => agent.today.cost === null && agent.runs.length > 0).length;

  return (
    <section class="card padded spending" aria-label={`${noun} by day`}>
      <div>
        <dl>
          <div>
            <dt>{shown === today ? `${noun} today, ${dayText(today)} UTC` : `${noun} on ${dayText(shown)} UTC`}</dt>
            <dd>{text(sum(on(shown)))}</dd>
          </div>
          <div>
            <dt>Last 30 days</dt>
            <dd>{text(sum(all))}</dd>
          </div>
        </dl>
        <p class="muted small">
          {agents.length > 1 && largest && (
            <>
              Most: <a href={links.agent(largest.name)}>{largest.name}</a>, {text(sum([largest]))}.{' '}
            </>
          )}
          {!isPriced && 'Set prices to see the cost.'}
          {isPriced && unpriced > 0 && `Leaves out ${plural(unpriced, 'agent')} with no prices.`}
        </p>
      </div>
      <div>
        <div class="days">
          {dates.map((date) => (
            <i
              key={date}
              class={date === shown ? 'picked' : undefined}
              style={{ '--share': heightOf(sum(on(date)), top) }}
              title={`${dayText(date)}: ${text(sum(on(date)))}`}
              onPointerDown={() => pick(date)}
            />
          ))}
        </div>
        {/* The same choice for a keyboard, with each day's amount for a screen reader. */}
        <input
          class="unseen"
          type="range"
          aria-label="Day"
          aria-valuetext={`${dayText(shown)}: ${text(sum(on(shown)))}`}
          max={dates.length - 1}
          value={dates.indexOf(shown)}
          onInput={(event) => pick(dates[event.currentTarget.valueAsNumber])}
        />
        <p class="line spread muted small">
          <span>{dayText(dates[0] ?? today)}</span>
          <span>Highest day {text(top)}</span>
          <span>Today</span>
        </p>
      </div>
    </section>
  );
}
