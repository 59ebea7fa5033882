import { useState } from 'preact/hooks';
import { INVESTIGATOR } from '../../shared/config/agents.ts';
import type { AgentStatus, Violation } from '../../shared/contract/agents.ts';
import { plural, printable, whole } from '../../shared/text.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { dollars } from '../format.ts';
import { type Appearance, Badge } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Facts, Lines, Meter, Table } from '../parts/data.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Ago, Time } from '../parts/time.tsx';
import { links } from '../routes.ts';
import { TokenBars } from './token-bars.tsx';

const GUARDS: Record<Violation['guard'], string> = {
  stuck: 'Stuck',
  budget: 'Over budget',
  growth: 'Tokens growing',
  output: 'Bad output',
};

function lookOf({ paused, overdue, runs }: AgentStatus): Appearance {
  if (paused) return { label: 'Paused', tone: 'bad', icon: 'pause' };
  if (overdue) return { label: 'Missed a run', tone: 'warn', icon: 'clock' };
  return runs.length > 0 ? { label: 'Active', tone: 'good', icon: 'check' } : { label: 'No runs yet', tone: 'plain' };
}

export function AgentCard({ agent, onResumed }: { agent: AgentStatus; onResumed(): void }) {
  const { name, description, runs, today, dueAt, overdue } = agent;
  const flagged = runs.filter(({ violations }) => violations.length > 0);
  return (
    <section class="card rows agent" aria-label={name}>
      <div class="padded stack">
        <header>
          <div class="grow">
            <div class="line">
              <h2>{name}</h2>
              <Badge {...lookOf(agent)} />
            </div>
            {description && <p class="muted">{description}</p>}
          </div>
          <Resume agent={agent} onResumed={onResumed} />
        </header>
        {[...new Set(agent.violations.map(({ guard }) => guard))].map((guard) => (
          <Callout key={guard} tone="bad" icon="warning" title={GUARDS[guard]}>
            <Lines lines={agent.violations.filter((one) => one.guard === guard).map(({ reason }) => reason)} />
          </Callout>
        ))}
      </div>
      <div class="panels">
        <div class="stack">
          <h3>Execution</h3>
          <Facts
            of={{
              'Last run': runs[0] ? <Ago at={runs[0].at} /> : 'Never',
              [overdue ? 'Was due' : 'Next due']: dueAt && <Ago at={dueAt} />,
            }}
          />
        </div>
        <div class="stack">
          <h3>Validation</h3>
          <Facts
            of={{
              'Clean runs':
                runs.length > 0 ? `${runs.length - flagged.length} of the last ${runs.length}` : 'None to judge',
              'Last violation': flagged[0] && <Ago at={flagged[0].at} />,
            }}
          />
        </div>
        <div class="stack">
          <h3>Supervision</h3>
          {today.budget !== null && <Meter label="Tokens today" value={today.tokens} limit={today.budget} />}
          <Facts
            of={{
              'Tokens today': today.budget === null && today.tokens,
              'Cost today': today.cost === null ? 'No prices set' : dollars(today.cost),
            }}
          />
        </div>
      </div>
      {runs.length > 0 && <TokenBars agent={agent} />}
      {runs.length > 0 && <Runs name={name} runs={runs} />}
    </section>
  );
}

function Runs({ name, runs }: Pick<AgentStatus, 'name' | 'runs'>) {
  const rows = runs.map((run) => [
    // Each of the investigator's runs is an incident.
    name === INVESTIGATOR ? (
      <a href={links.incident(run.id)}>
        <Time at={run.at} />
      </a>
    ) : (
      <Time at={run.at} />
    ),
    run.violations.length === 0
      ? 'Clean'
      : run.violations.map(({ guard, reason }) => (
          <p class="violation">
            <Badge tone="bad" label={GUARDS[guard]} /> {printable(reason)}
          </p>
        )),
    whole(run.tokens),
    run.cost === null ? '–' : dollars(run.cost),
    run.iterations,
    run.toolCalls,
  ]);
  return (
    <Disclosure summary={<strong class="grow">Last {plural(runs.length, 'run')}</strong>}>
      <Table
        label="Newest first"
        columns={['When', 'Result', 'Tokens', 'Cost', 'Iterations', 'Tool calls']}
        rows={rows}
      />
    </Disclosure>
  );
}

function Resume({ agent, onResumed }: { agent: AgentStatus; onResumed(): void }) {
  const { api, session } = useSignedIn();
  const [asking, setAsking] = useState(false);
  return (
    <>
      {agent.paused && session.mayDecide && !session.onlyFor && (
        <button type="button" class="button primary" onClick={() => setAsking(true)}>
          Resume
        </button>
      )}
      {asking && (
        <Confirm
          title={`Resume ${agent.name}?`}
          verb="Resume the agent"
          send={(form) => api.agents.resume(agent.name, form.has('resetBaseline')).then(onResumed)}
          onClose={() => setAsking(false)}
        >
          <p class="muted">Its guards stay on: if the cause is still there, it will be paused again.</p>
          <label class="choice">
            <input type="checkbox" name="resetBaseline" />
            Reset its baseline: the next five runs set a new one
          </label>
        </Confirm>
      )}
    </>
  );
}
