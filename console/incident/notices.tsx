import type { Incident } from '../../shared/contract/incident.ts';
import type { NoticeKind, NoticeRecord } from '../../shared/incident/records.ts';
import { undelivered } from '../../shared/incident/told.ts';
import { type Appearance, Badge } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';

const KINDS: Record<NoticeKind, string> = {
  'approval-requested': 'Request for approval',
  reminder: 'Reminder',
  closed: 'Ending',
};

const STATE_APPEARANCES: Record<NoticeRecord['state'], Appearance> = {
  sent: { label: 'Delivered', tone: 'good' },
  failed: { label: 'Not delivered', tone: 'bad' },
  withheld: { label: 'Not sent', tone: 'plain' },
  uncovered: { label: 'No channel', tone: 'warn' },
};

/** It belongs at the top: whoever reads this may be the only one who knows. */
export function Undelivered({ incident }: { incident: Incident }) {
  const notice = undelivered(incident.notices, incident.outcome !== null);
  if (notice?.state !== 'failed') return null;
  return (
    <Callout tone="bad" icon="warning" title="A notice has not been delivered">
      <p>{wholeWords(notice.detail ?? '')}</p>
      <p>Pizarra keeps trying while anyone is needed.</p>
    </Callout>
  );
}

export function Notices({ notices }: Pick<Incident, 'notices'>) {
  if (notices.length === 0) return null;
  return (
    <Section title="Notices">
      <div class="card rows">
        {notices.map(({ kind, state, detail, at }) => (
          <div key={kind} class="row">
            <p class="line spread">
              <strong>{KINDS[kind]}</strong>
              <Badge {...STATE_APPEARANCES[state]} />
            </p>
            {detail && <p class="said">{wholeWords(detail)}</p>}
            <p class="muted small">
              <Time at={at} />
            </p>
          </div>
        ))}
      </div>
    </Section>
  );
}
