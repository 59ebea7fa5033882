import { useState } from 'preact/hooks';
import type { Incident } from '../../shared/contract/incident.ts';
import { type ApprovalRule, tally } from '../../shared/incident/approval.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { useNow } from '../data/clock.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { Callout } from '../parts/callout.tsx';
import { Confirm, textOf } from '../parts/confirm.tsx';
import { TimeLeft } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { RunbookNotes } from './plan.tsx';
import { ProposalView, ruleOf } from './proposal.tsx';
import type { ChangeProps } from './props.ts';
import { reasonToRun } from './stages.ts';

type Decision = 'approve' | 'reject';

const RUNS = 'Approve and run';
const EXPIRED = 'This proposal has expired.';

/** Why the plan on the screen can no longer be decided. The server has the last word either way. */
function obstacleTo(
  seen: Proposal,
  { status, proposal, outcome, outdated }: Incident,
  now: number,
): string | undefined {
  if (outcome?.result === 'expired') return EXPIRED;
  if (outcome) return `This proposal was already ${outcome.result}${outcome.by ? ` by ${outcome.by}` : ''}.`;
  if (status !== 'awaiting-approval') return 'This incident no longer waits for a decision.';
  if (outdated) return outdated;
  if (proposal?.digest !== seen.digest) return 'The plan has changed since you opened it.';
  return Date.parse(seen.expiresAt) <= now ? EXPIRED : undefined;
}

/** The button promises a run only if this approval is sure to be the last. */
function approvalVerb(rule: ApprovalRule, approvals: Incident['approvals']): string {
  // With several groups, that depends on which of them this person is in, and only the server knows.
  if (rule.groups.length > 1) return 'Approve it';
  const { given, missing } = tally(rule, approvals);
  return missing > 1 ? `Approve (${given + 1} of ${given + missing})` : RUNS;
}

/** The proposal while it can be decided. A form that is open outlives it, to say what happened instead. */
export function PendingDecision({ incident, proposal, change }: ChangeProps & { proposal: Proposal }) {
  const { api, session } = useSignedIn();
  // A refresh never swaps the plan: what is shown, and so what is approved, changes only when the person asks.
  const [seen, setSeen] = useState(proposal);
  const [asking, setAsking] = useState<Decision>();
  const obstacle = obstacleTo(seen, incident, useNow(1000));
  const { approvals, cannotApprove, cannotReject } = incident;
  const verb = approvalVerb(ruleOf(incident, seen), approvals);
  const what = seen.undoes ? 'undo' : 'fix';

  const form = (decision: Decision) => ({
    obstacle: obstacle ?? (decision === 'approve' ? cannotApprove : cannotReject),
    onClose: () => setAsking(undefined),
    async send(fields: FormData) {
      const reason = textOf(fields, 'reason');
      if (decision === 'reject' && !reason)
        throw new Error('Give a reason. Whoever is offered this fix next will read it.');
      await change(api.decide(incident.id, { decision, digest: seen.digest, reason }));
    },
  });

  return (
    <>
      {incident.status === 'awaiting-approval' && (
        <section class="card decision" aria-label={`Proposed ${what}`}>
          <header>
            <h2>
              Proposed {what}: <span>{seen.action}</span>
            </h2>
            <TimeLeft until={seen.expiresAt} />
          </header>
          <div class="padded stack">
            <ProposalView incident={incident} proposal={seen} />
            <RunbookNotes notes={incident.runbook?.notes ?? []} />
          </div>
          <footer>
            {incident.outdated ? (
              <Callout tone="bad" icon="warning" title="This fix can no longer be approved" role="alert">
                <p>{incident.outdated} The incident is about to be escalated, for a person to handle.</p>
              </Callout>
            ) : proposal.digest !== seen.digest ? (
              <Callout tone="bad" icon="warning" title="The plan has changed" role="alert">
                <p>The one above can no longer be approved.</p>
                <button type="button" class="button" onClick={() => setSeen(proposal)}>
                  Show the new plan
                </button>
              </Callout>
            ) : session.mayDecide && cannotApprove ? (
              <Callout tone="plain" icon="person" role="status">
                <p>{wholeWords(cannotApprove)}</p>
                {!cannotReject && (
                  <button type="button" class="button" disabled={!!obstacle} onClick={() => setAsking('reject')}>
                    Reject
                  </button>
                )}
              </Callout>
            ) : session.mayDecide ? (
              <div class="buttons">
                <button type="button" class="button" disabled={!!obstacle} onClick={() => setAsking('reject')}>
                  Reject
                </button>
                <button type="button" class="button primary" disabled={!!obstacle} onClick={() => setAsking('approve')}>
                  Approve
                </button>
              </div>
            ) : (
              <Callout tone="plain" icon="eye" title="You can look, but not decide">
                {session.name} is not an approver. Send this page's link to someone who is.
              </Callout>
            )}
          </footer>
        </section>
      )}
      {asking === 'approve' && (
        <Confirm title={`Approve this ${what} for ${incident.service}?`} verb={verb} {...form('approve')}>
          <ProposalView incident={incident} proposal={seen} />
          <RunbookNotes notes={incident.runbook?.notes ?? []} />
          <p class="muted small">
            {verb !== RUNS && 'Nothing runs until it has every approval that it needs. Then '}
            Pizarra checks that {reasonToRun(seen)}, runs {seen.undoes && 'the undo of '}
            <code>{seen.action}</code> once and verifies the result. You approve plan{' '}
            <code title={seen.digest}>{seen.digest.slice(0, 12)}</code> as {session.name}.
          </p>
        </Confirm>
      )}
      {asking === 'reject' && (
        <Confirm title={`Reject this ${what}?`} verb={`Reject the ${what}`} declines {...form('reject')}>
          <p class="muted">Nothing is changed, and the incident ends as rejected.</p>
          <label class="field">
            Reason
            <textarea name="reason" rows={3} maxLength={2000} required />
          </label>
        </Confirm>
      )}
    </>
  );
}
