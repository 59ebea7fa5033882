import type { Incident } from '../../shared/contract/incident.ts';
import type { Verification } from '../../shared/incident/records.ts';
import { printable } from '../../shared/text.ts';
import { lookOf } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Code } from '../parts/data.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { links } from '../routes.ts';
import { Holds } from './holds.tsx';
import { PlanView, RunbookNotes } from './plan.tsx';
import type { ChangeProps } from './props.ts';
import { ACTION_LOOKS } from './stages.ts';

function inWords({ ending, status, follows, action, diagnosis }: Incident): string {
  if (ending) return printable(ending.reason);
  if (status === 'verifying') return 'Finished is not fixed: the checks must pass several times in a row.';
  if (follows) return 'Another incident has the same resource. The fix is decided there, and then verified here too.';
  if (status === 'remediating')
    return action ? 'The approved action is running.' : 'Checking that the cause still holds.';
  return diagnosis ? 'Working out what to do.' : 'Gathering evidence. This page updates by itself.';
}

/** Where an incident stands when there is nothing to decide. */
export function Standing({ incident, change }: ChangeProps) {
  const { proposal, outcome, action, runbook, takenOver, follows } = incident;
  const { label, tone, icon } = lookOf(incident);
  const round = incident.verification.at(-1);

  return (
    <section class={`card rows standing ${tone}`} aria-label="Where it stands">
      <header>
        <h2>
          <Icon name={icon} />
          {incident.status === 'escalated' && !takenOver ? 'Escalated: this needs a person' : label}
        </h2>
        <p>{inWords(incident)}</p>
      </header>
      <div class="padded stack">
        {follows && (
          <a class="button" href={links.incident(follows)}>
            Open the incident that it follows
          </a>
        )}
        <Holds incident={incident} change={change} />
        {round && <Passes round={round} />}
        {action?.end && action.end.result !== 'succeeded' && (
          <Callout {...ACTION_LOOKS[action.end.result]} title={ACTION_LOOKS[action.end.result].label}>
            <p class="prose">{printable(action.end.detail)}</p>
          </Callout>
        )}
        <RunbookNotes notes={runbook?.notes ?? []} />
        {runbook?.wouldPropose && (
          <>
            <p class="label">In observe mode nothing is proposed. Pizarra would have asked for this:</p>
            <PlanView plan={runbook.wouldPropose} />
          </>
        )}
      </div>
      {proposal && (
        <Disclosure
          summary={
            <span class="grow">
              <strong>{printable(proposal.summary)}</strong>
              <span class="said">
                {outcome ? `Proposal ${outcome.result}` : 'Proposed'}
                {outcome?.by && ` by ${outcome.by}`}
                {outcome?.reason && `: ${printable(outcome.reason)}`}
              </span>
            </span>
          }
        >
          <PlanView plan={proposal} />
          {action?.end?.result === 'succeeded' && action.end.detail && <Code>{action.end.detail}</Code>}
        </Disclosure>
      )}
    </section>
  );
}

function Passes({ round: { streak, needed, waitingFor } }: { round: Verification }) {
  return (
    <div class="passes">
      <p>
        <strong>
          {streak} of {needed}
        </strong>{' '}
        passes in a row
      </p>
      <div aria-hidden="true">
        {Array.from({ length: needed }, (_, index) => (
          <i class={index < streak ? 'passed' : undefined} />
        ))}
      </div>
      {waitingFor.map((check) => (
        <p class="muted small">Not passed: {printable(check)}</p>
      ))}
    </div>
  );
}
