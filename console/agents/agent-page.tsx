import { useState } from 'preact/hooks';
import { dollars } from '../../shared/agents/spending.ts';
import { type RankedAgent, usualCost } from '../../shared/agents/standing.ts';
import type { AgentStatus } from '../../shared/contract/agents.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { type Live, useLive } from '../data/use-live.ts';
import { Callout } from '../parts/callout.tsx';
import { Confirm } from '../parts/confirm.tsx';
import { Facts, Lines, Meter } from '../parts/data.tsx';
import { Icon } from '../parts/icon.tsx';
import { Loaded, useTitle } from '../parts/states.tsx';
import { Ago, Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';
import { CostChart } from './cost-chart.tsx';
import { GUARDS, Standings } from './labels.tsx';
import { Runs } from './runs.tsx';
import { selectionIn } from './selection.ts';
import { TokenBars } from './token-bars.tsx';

interface AgentPageProps {
  name: string;
  /** The list's search, filter and order, to go back to. */
  query: URLSearchParams;
  all: Live<RankedAgent[]>;
}

export function AgentPage({ name, query, all }: AgentPageProps) {
  const { api } = useSignedIn();
  const live = useLive(
    name,
    () => api.agents.status(name),
    () => 15_000,
  );
  const ranked = all.value?.find((agent) => agent.name === name);
  useTitle(name);
  function reload() {
    live.reload();
    all.reload();
  }

  return (
    <div class="stack agent">
      <a class="line to-list" href={links.agents(selectionIn(query))}>
        <Icon name="back" /> All agents
      </a>
      <Loaded live={live} what="the agent">
        {(agent) => (
          <>
            <header>
              <div class="line">
                <h1>{name}</h1>
                {ranked && <Standings agent={ranked} />}
              </div>
              {agent.description && <p class="muted">{agent.description}</p>}
              <Resume agent={agent} onResumed={reload} />
            </header>
            <Troubles agent={agent} isCostly={ranked?.standings.includes('costly')} />
            <CostChart agents={[agent]} today={agent.date} />
            <Health agent={agent} />
            <Runs agent={agent} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Troubles({ agent, isCostly }: { agent: AgentStatus; isCostly?: boolean }) {
  const { violations, failing, today, overdue, dueAt } = agent;
  const usual = usualCost(agent);
  return (
    <>
      {[...new Set(violations.map(({ guard }) => guard))].map((guard) => (
        <Callout key={guard} tone="bad" icon="warning" title={GUARDS[guard]}>
          <Lines lines={violations.filter((one) => one.guard === guard).map(({ reason }) => reason)} />
        </Callout>
      ))}
      {failing && (
        <Callout tone="bad" icon="warning" title="Its model failed when it was last asked">
          <p>{wholeWords(failing)}</p>
          <p>The rules still diagnose each incident. This clears when the model next answers.</p>
        </Callout>
      )}
      {overdue && dueAt && (
        <Callout tone="warn" icon="clock" title="Its run is late">
          <p>
            It was due at <Time at={dueAt} />. See whether the job still starts, and still reports.
          </p>
        </Callout>
      )}
      {isCostly && (
        <Callout tone="bad" icon="warning" title={`It has cost ${dollars(today.cost ?? 0)} today`}>
          {usual && usual * 2 < (today.cost ?? 0)
            ? `Its usual day costs ${dollars(usual)}.`
            : 'That is far more than the other agents.'}
          {today.budget === null && ' It has no daily budget: set dailyTokens to give it one.'}
        </Callout>
      )}
      {!agent.paused && <Warnings agent={agent} />}
    </>
  );
}

function Warnings({ agent: { warnings } }: { agent: AgentStatus }) {
  return warnings ? (
    <Callout tone="warn" icon="warning">
      <Lines lines={warnings} />
    </Callout>
  ) : null;
}

function Health({ agent }: { agent: AgentStatus }) {
  const { runs, today, dueAt, overdue } = agent;
  const clean = runs.filter(({ violations, failure }) => violations.length === 0 && !failure);
  return (
    <div class="card rows">
      <div class="padded stack">
        <Facts
          of={{
            'Last run': runs[0] ? <Ago at={runs[0].at} /> : 'Never',
            [overdue ? 'Was due' : 'Next due']: dueAt && <Ago at={dueAt} />,
            'Clean runs': runs.length > 0 && `${clean.length} of the last ${runs.length}`,
            'Tokens today (UTC)': today.budget === null && today.tokens,
          }}
        />
        {today.budget !== null && <Meter label="Tokens today (UTC)" value={today.tokens} limit={today.budget} />}
      </div>
      {runs.some(({ tokens }) => tokens > 0) && <TokenBars agent={agent} />}
    </div>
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
          <Warnings agent={agent} />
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
