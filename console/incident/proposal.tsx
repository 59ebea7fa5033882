import type { Incident } from '../../shared/contract/incident.ts';
import { ANY_ONE, type ApprovalRule, isAnyOne, progressText, ruleText } from '../../shared/incident/approval.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { inWords } from '../format.ts';
import { Callout } from '../parts/callout.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';
import { Precedents, Setbacks } from './history.tsx';
import { PlanView } from './plan.tsx';

interface ProposalProps {
  incident: Incident;
  proposal: Proposal;
}

/** All that an approver must know of a proposal. The page and the approval form show the same. */
export function ProposalView({ incident, proposal }: ProposalProps) {
  const { action, history } = proposal;
  return (
    <>
      {history && <Setbacks action={action} history={history} />}
      <Origin incident={incident} proposal={proposal} />
      <PlanView plan={proposal} />
      {!incident.ending && <Affected incident={incident} />}
      {history && <Precedents action={action} history={history} />}
      <Approvals incident={incident} proposal={proposal} />
      {incident.approvalNote && (
        <Callout tone="warn" icon="info">
          {wholeWords(incident.approvalNote)}
        </Callout>
      )}
    </>
  );
}

/** Why this action, where it is not simply the runbook's answer to an alarm. */
function Origin({ incident: { purpose, after }, proposal: { chosenBy, undoes } }: ProposalProps) {
  if (undoes) {
    return (
      <p class="muted small">
        It undoes <a href={links.incident(undoes)}>{purpose?.kind === 'undo' ? purpose.action : 'an earlier fix'}</a>
        {chosenBy && `, as ${chosenBy} asked`}.
      </p>
    );
  }
  if (chosenBy) return <p class="muted small">Chosen by {chosenBy}, not by the runbook.</p>;
  if (purpose?.kind !== 'next-fix' || !after) return null;
  return (
    <p class="muted small">
      The runbook's next fix, as <a href={links.incident(after)}>the one before</a> did not help.
    </p>
  );
}

function Affected({ incident: { service, affects, followers } }: { incident: Incident }) {
  const services = new Set([service, ...affects, ...followers.map((follower) => follower.service)]);
  if (services.size < 2) return null;
  return (
    <Callout tone="busy" icon="link" title={`It affects ${services.size} services`}>
      {inWords(services)}
    </Callout>
  );
}

/** Who must approve: the rule now in force while it waits, which a change of the configuration can have tightened. */
export function ruleOf(incident: Incident, proposal: Proposal): ApprovalRule {
  return incident.approvalRule ?? proposal.approval ?? ANY_ONE;
}

function Approvals({ incident, proposal }: ProposalProps) {
  const { approvals, outcome } = incident;
  const rule = ruleOf(incident, proposal);
  if (isAnyOne(rule)) return null;
  return (
    <Callout tone="plain" icon="person" title={`${outcome ? 'Needed' : 'Needs'} ${ruleText(rule)}`}>
      {!outcome && <p>{progressText(rule, approvals)} One rejection ends it.</p>}
      {approvals.map(({ by, at, reason }) => (
        <p key={by} class="prose">
          {by} approved at <Time at={at} />
          {reason ? wholeWords(`: ${reason}`) : '.'}
        </p>
      ))}
    </Callout>
  );
}
