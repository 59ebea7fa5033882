import type { Incident } from '../../shared/contract/incident.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import type { Ending, Verification } from '../../shared/incident/records.ts';
import { whyItEnded } from '../../shared/views/as-of-then.ts';
import { appearanceOf } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Code } from '../parts/data.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { LastKnown } from '../parts/states.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { Holds } from './holds.tsx';
import { Leader } from './leader.tsx';
import { PlanView, RunbookNotes } from './plan.tsx';
import { ProposalView } from './proposal.tsx';
import type { ChangeProps } from './props.ts';
import { ACTION_APPEARANCES, decidersOf, reasonToRun } from './stages.ts';

function whereItStands({ ending, status, follows, action, diagnosis, proposal }: Incident): string {
  if (ending) return whyItEnded(ending);
  if (status === 'verifying') return 'Finished is not fixed: the checks must pass several times in a row.';
  if (follows)
    return 'This waits for the fix of another incident on the same resource. Once that has run, this service is checked too.';
  if (status === 'remediating')
    return action ? 'The approved action is running.' : `Checking that ${reasonToRun(proposal)}.`;
  return diagnosis ? 'Working out what to do.' : 'Gathering evidence.';
}

/** Where an incident stands when there is nothing to decide. */
export function Standing({ incident, change }: ChangeProps) {
  const { action, runbook, follows, ending, needsPerson, holds } = incident;
  const { label, tone, icon } = appearanceOf(incident);
  const round = incident.verification.at(-1);

  return (
    <section class={`card rows standing ${tone}`} aria-label="Where it stands">
      <header>
        <h2>
          <Icon name={icon} />
          {!ending && <LastKnown />}
          {needsPerson && holds.length === 0 ? `${label}: this needs a person` : label}
        </h2>
        <p class="prose">{wholeWords(whereItStands(incident))}</p>
        {ending && (
          <p class="small">
            Ended at <Time at={ending.at} />.{needsPerson && ' Nothing since says that the trouble is over.'}
          </p>
        )}
      </header>
      <div class="padded stack">
        {follows && <Leader incident={incident} id={follows} />}
        <Holds incident={incident} change={change} />
        {round && <Passes round={round} ending={ending} />}
        {action?.end && action.end.result !== 'succeeded' && !ending?.reason.includes(action.end.detail) && (
          <Callout {...ACTION_APPEARANCES[action.end.result]} title={ACTION_APPEARANCES[action.end.result].label}>
            <p class="prose">{wholeWords(action.end.detail)}</p>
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
    </section>
  );
}

/** The proposal as a record, once it no longer waits. */
export function DecidedProposal({ incident, proposal }: { incident: Incident; proposal: Proposal }) {
  const { outcome, action, approvals, ending } = incident;
  return (
    <div class="card">
      <Disclosure
        summary={
          <span class="grow">
            <strong>{wholeWords(proposal.summary)}</strong>
            <span class="said prose">
              {outcome ? `Proposal ${outcome.result}` : 'Proposed'}
              {outcome?.by && ` by ${decidersOf(outcome, approvals)}`}
              {outcome?.reason && !ending?.reason.includes(outcome.reason) && wholeWords(`: ${outcome.reason}`)}
            </span>
          </span>
        }
      >
        <ProposalView incident={incident} proposal={proposal} />
        {action?.end?.result === 'succeeded' && action.end.detail && <Code>{action.end.detail}</Code>}
      </Disclosure>
    </div>
  );
}

function Passes({ round: { streak, needed, waitingFor }, ending }: { round: Verification; ending: Ending | null }) {
  const untold = waitingFor.filter((check) => !ending?.reason.includes(check));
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
      {untold.map((check) => (
        <p class="muted small">
          {ending ? 'Had not passed by the end' : 'Not passed'}: {wholeWords(check)}
        </p>
      ))}
    </div>
  );
}
