import { INVESTIGATOR } from '../../shared/config/agents.ts';
import { type AgentStatus, type LoggedCall, loggedCallsSchema, type RunSummary } from '../../shared/contract/agents.ts';
import { plural, whole } from '../../shared/text.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { Badge } from '../parts/badge.tsx';
import { Facts, Lines } from '../parts/data.tsx';
import { Disclosure, useFirst } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';
import { costText, GUARDS } from './labels.tsx';
import { Output } from './output.tsx';

const FIRST_CALLS = 10;

export function Runs({ agent: { name, runs } }: { agent: AgentStatus }) {
  if (runs.length === 0) return null;
  return (
    <Section title={runs.length === 1 ? 'Its only run' : `Last ${runs.length} runs`} aside="In your time zone">
      <div class="card rows">
        {runs.map((run) => (
          <Disclosure key={run.id} summary={<Summary run={run} />}>
            <Lines lines={[...run.violations.map(({ reason }) => reason), ...(run.failure ? [run.failure] : [])]} />
            <Facts
              of={{ Tokens: run.tokens, Iterations: run.iterations, Calls: run.toolCalls, Run: run.runId ?? run.id }}
            />
            {/* Each of the investigator's runs is an incident. */}
            {name === INVESTIGATOR ? (
              <a href={links.incident(run.id)}>See its calls and its answer in the incident</a>
            ) : (
              <RunLog agent={name} run={run} />
            )}
          </Disclosure>
        ))}
      </div>
    </Section>
  );
}

function Summary({ run }: { run: RunSummary }) {
  const faults = [
    ...new Set(run.violations.map(({ guard }) => GUARDS[guard])),
    ...(run.failure ? ['Model failed'] : []),
  ];
  return (
    <>
      <span class="line grow">
        <Time at={run.at} />
        {faults.length === 0 && <span class="muted small">Clean</span>}
        {faults.map((label) => (
          <Badge key={label} tone="bad" label={label} />
        ))}
        <span class="pushed muted small wide-only">{`${plural(run.toolCalls, 'call')}, ${plural(run.tokens, 'token')}`}</span>
      </span>
      <span class="run-cost">{costText(run.cost)}</span>
    </>
  );
}

function RunLog({ agent, run }: { agent: string; run: RunSummary }) {
  const { api } = useSignedIn();
  const live = useLive(
    run.id,
    () => api.agents.log(agent, run.id),
    () => undefined,
  );
  return (
    <Loaded live={live} what="the run">
      {(entries) => {
        const logged = (wanted: string) => entries.findLast(({ field }) => field === wanted)?.value;
        const output = logged('output');
        return (
          <>
            <Calls calls={loggedCallsSchema.safeParse(logged('calls')).data ?? []} total={run.toolCalls} />
            <h3>Output</h3>
            {typeof output === 'string' ? <Output json={output} /> : <p class="muted">It reported none.</p>}
          </>
        );
      }}
    </Loaded>
  );
}

function Calls({ calls, total }: { calls: readonly LoggedCall[]; total: number }) {
  const [shown, toggle] = useFirst(FIRST_CALLS, calls, 'calls');
  const kept = calls.reduce((sum, { times = 1 }) => sum + times, 0);
  if (calls.length === 0) return null;
  return (
    <>
      <h3>{kept < total ? `The last ${whole(kept)} of ${plural(total, 'call')}` : 'Calls'}</h3>
      <ol class="run-calls">
        {shown.map((call) => (
          <li class="code">
            <strong>{wholeWords(call.name)}</strong> {wholeWords(call.arguments)}
            {call.times && <Badge tone="warn" label={`${whole(call.times)} times`} />}
            {call.result !== undefined && <p class="muted">→ {wholeWords(call.result)}</p>}
          </li>
        ))}
      </ol>
      {toggle}
    </>
  );
}
