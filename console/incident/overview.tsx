import { EvidenceList } from '../evidence/evidence-list.tsx';
import { GoesOn, Story } from './chain.tsx';
import { PendingDecision } from './decision.tsx';
import { Investigation } from './investigation.tsx';
import { Judge } from './judge.tsx';
import { NextSteps } from './next-steps.tsx';
import { Notes } from './notes.tsx';
import { Notices, Undelivered } from './notices.tsx';
import { Progress } from './progress.tsx';
import type { ChangeProps } from './props.ts';
import { Grounds, OtherCauses } from './reasoning.tsx';
import { Alarms, Followers } from './related.tsx';
import { DecidedProposal, Standing } from './standing.tsx';

/** In the order of a phone's screen: what to do, then why, then the record. */
export function Overview({ incident, change, query }: ChangeProps & { query: URLSearchParams }) {
  const { diagnosis, proposal, status, ending } = incident;
  const waits = status === 'awaiting-approval';
  return (
    <div class="columns">
      <div class="sections">
        <div class="stack">
          <Undelivered incident={incident} />
          <GoesOn incident={incident} />
          {proposal && <PendingDecision incident={incident} proposal={proposal} change={change} />}
          {!waits && <Standing incident={incident} change={change} />}
          <NextSteps incident={incident} change={change} />
          {proposal && !waits && <DecidedProposal incident={incident} proposal={proposal} />}
        </div>
        <Followers incident={incident} />
        <Story incident={incident} />
        {ending && <Judge incident={incident} change={change} />}
        {diagnosis && <Grounds incident={incident} diagnosis={diagnosis} />}
        <Investigation incident={incident} />
        <EvidenceList incident={incident} query={query} />
        {diagnosis && <OtherCauses incident={incident} diagnosis={diagnosis} />}
      </div>
      <div class="sections">
        <Progress incident={incident} />
        <Alarms incident={incident} />
        <Notices notices={incident.notices} />
        {!ending && <Judge incident={incident} change={change} />}
        <Notes incident={incident} change={change} />
      </div>
    </div>
  );
}
