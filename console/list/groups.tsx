import { useRef } from 'preact/hooks';
import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { plural } from '../../shared/text.ts';
import { useFirst } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { StoryRow } from './incident-row.tsx';
import { type Story, storiesOf } from './stories.ts';

export function needsDecision({ status, proposal }: IncidentSummary): boolean {
  return status === 'awaiting-approval' && proposal !== null;
}

function soonestFirst({ newest: a }: Story, { newest: b }: Story): number {
  return (a.proposal?.expiresAt ?? '').localeCompare(b.proposal?.expiresAt ?? '');
}

/** The incidents, those that wait for a person first. */
export function Groups({ incidents, reload }: { incidents: readonly IncidentSummary[]; reload(): void }) {
  const stories = storiesOf(incidents);
  const left = stories.filter(({ newest }) => newest.needsPerson);
  const waiting = stories.filter(({ newest }) => needsDecision(newest)).sort(soonestFirst);
  const running = stories.filter(({ newest }) => !newest.ending && !needsDecision(newest));
  const ended = stories.filter(({ newest }) => newest.ending && !newest.needsPerson);
  const [shown, toggle] = useFirst(10, left, 'incidents', 'Needs a person');
  const decisions = useRef<HTMLDivElement>(null);
  const rows = (group: readonly Story[]) =>
    group.map((story) => (
      <StoryRow
        key={story.newest.id}
        story={story}
        leader={incidents.find(({ id }) => id === story.newest.follows)}
        reload={reload}
      />
    ));

  return (
    <>
      {/* A proposal expires, so it must not go unseen below a screenful of these. */}
      {left.length > 1 && waiting.length > 0 && (
        <button type="button" class="button jump warn" onClick={() => decisions.current?.querySelector('a')?.focus()}>
          <Icon name="clock" />
          {plural(waiting.length, 'proposal')} to decide, below
        </button>
      )}
      {left.length > 0 && (
        <Section title="Needs a person" aside="Ended, but not known to be fixed">
          <div class="card rows left">
            {rows(shown)}
            {toggle}
          </div>
        </Section>
      )}
      {waiting.length > 0 && (
        <Section title="Needs a decision">
          <div ref={decisions} class="card rows decision">
            {rows(waiting)}
          </div>
        </Section>
      )}
      {running.length > 0 && (
        <Section title="In progress">
          <div class="card rows">{rows(running)}</div>
        </Section>
      )}
      {ended.length > 0 && (
        <Section title="Ended">
          <div class="card rows">{rows(ended)}</div>
        </Section>
      )}
    </>
  );
}
