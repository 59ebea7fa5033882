import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { isWaiting } from '../../shared/incident/terms.ts';
import { whyItEnded } from '../../shared/views/as-of-then.ts';
import { summaryWithAuthor } from '../../shared/views/model-words.ts';
import { headlineOf } from '../causes.ts';
import { useNow } from '../data/clock.ts';
import { AfterwardsBadges } from '../incident/afterwards.tsx';
import { nameOfStep } from '../incident/chain.tsx';
import { Confidence } from '../incident/confidence.tsx';
import { standingHolds } from '../incident/ended.ts';
import { TakeOver } from '../incident/take-over.tsx';
import { appearanceOf, Badge } from '../parts/badge.tsx';
import { Icon } from '../parts/icon.tsx';
import { Time, TimeAndAge, TimeLeft } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';
import type { Story } from './stories.ts';

const stepOf = ({ purpose, proposal }: IncidentSummary) => nameOfStep({ purpose, action: proposal?.action ?? null });

interface StoryRowProps {
  story: Story;
  /** The incident that it follows, if that is in the list. */
  leader?: IncidentSummary;
  reload(): void;
}

export function StoryRow({ story: { newest, earlier }, leader, reload }: StoryRowProps) {
  const notLoaded = (earlier[0] ?? newest).after;
  return (
    <div>
      <IncidentRow incident={newest} leader={leader} />
      {newest.after && (
        <ol class="under-row earlier" aria-label="Earlier in this story">
          {notLoaded && (
            <li>
              <a href={links.incident(notLoaded)}>What came before</a>
            </li>
          )}
          {earlier.map((incident) => (
            <li key={incident.id}>
              <a href={links.incident(incident.id)}>{stepOf(incident)}</a>
              <span class="muted one-line grow">{incident.ending && whyItEnded(incident.ending)}</span>
            </li>
          ))}
        </ol>
      )}
      {newest.needsPerson && <Claim incident={newest} reload={reload} />}
    </div>
  );
}

function gistOf({ status, proposal, ending, diagnosis, follows }: IncidentSummary, leader?: IncidentSummary): string {
  if (ending) return whyItEnded(ending);
  if (status === 'awaiting-approval') return `Proposed: ${proposal?.summary}`;
  if (isWaiting({ status, follows }))
    return `Waiting for the fix in ${leader ? `the incident of ${leader.service}` : 'another incident'}.`;
  return diagnosis ? summaryWithAuthor(diagnosis) : '';
}

function IncidentRow({ incident, leader }: { incident: IncidentSummary; leader?: IncidentSummary }) {
  const { id, service, status, openedAt, diagnosis, proposal, follows, ending, purpose, next, replacedBy } = incident;
  const pending = status === 'awaiting-approval' && proposal;
  const gist = gistOf(incident, leader);
  return (
    <a class="row linked incident-row" href={links.incident(id)}>
      <span class="state">
        {pending ? <TimeLeft until={proposal.expiresAt} /> : <Badge {...appearanceOf(incident)} />}
      </span>
      <span class="what">
        <span class="line">
          <strong>{wholeWords(headlineOf(incident))}</strong>
          {diagnosis?.confidence === 'suspected' && <Confidence of={diagnosis} />}
          {follows && status !== 'investigating' && (
            <Badge tone="plain" icon="link" label={ending ? 'Followed another' : 'Follows another'} />
          )}
          {purpose && purpose.kind !== 'undo' && <Badge tone="plain" label={stepOf(incident)} />}
          {next && <Badge tone="plain" icon="next" label="Has a follow-up" />}
          {replacedBy && !next && <Badge tone="plain" icon="next" label="Has a later incident" />}
          <AfterwardsBadges incident={incident} />
        </span>
        {gist && <span class="said clamp">{wholeWords(gist)}</span>}
      </span>
      <strong class="service small">{service}</strong>
      <span class="when muted small">
        <TimeAndAge at={openedAt} />
      </span>
      <Icon name="next" />
    </a>
  );
}

/** Who has the incident, or the button to take it. */
function Claim({ incident, reload }: { incident: IncidentSummary; reload(): void }) {
  const holds = standingHolds(incident.holds, useNow(10_000));
  return (
    <div class="under-row line">
      {holds.map(({ by, until }) => (
        <p key={by} class="claimed small">
          <strong>{by} is handling this</strong> until <Time at={until} />
        </p>
      ))}
      <TakeOver incident={incident} change={(request) => request.then(() => {}).finally(reload)} />
    </div>
  );
}
