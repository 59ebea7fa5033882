import type { Alert } from '../../shared/alarms/alert.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { plural } from '../../shared/text.ts';
import { whyItEnded } from '../../shared/views/as-of-then.ts';
import { type Appearance, Badge, STATUS_APPEARANCES, WAITING } from '../parts/badge.tsx';
import { useFirst } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';

const ALERT_APPEARANCES: Record<Alert['state'], Appearance> = {
  firing: { label: 'Firing', tone: 'bad' },
  resolved: { label: 'Cleared', tone: 'good' },
  'insufficient-data': { label: 'No data', tone: 'warn' },
};

/** An incident stops recording its alarms when it ends, and learns only that all of them have cleared. */
function appearanceOfAlert({ state }: Alert, { ending, clearedAt }: Incident): Appearance {
  if (!ending || state === 'resolved') return ALERT_APPEARANCES[state];
  if (state === 'insufficient-data') return { label: 'Had no data', tone: 'plain' };
  return clearedAt ? { label: 'Cleared later', tone: 'good' } : { label: 'Had not cleared', tone: 'plain' };
}

export function Alarms({ incident }: { incident: Incident }) {
  const { alerts, ending } = incident;
  // The summary shows the size of a storm, so it must not be folded away.
  const summaryFirst = alerts.toSorted((a, b) => Number(!a.summary) - Number(!b.summary));
  const [shown, toggle] = useFirst(3, summaryFirst, 'alarms');
  if (alerts.length === 0) return null;
  return (
    <Section title="Alarms" aside={ending ? 'When the incident ended' : 'As last reported'}>
      <div class="card rows">
        {shown.map((alert) => (
          <div key={alert.key} class="row">
            <p class="line spread">
              <strong>{wholeWords(alert.name)}</strong>
              <Badge {...appearanceOfAlert(alert, incident)} />
            </p>
            {alert.reason && <p class="said">{wholeWords(alert.reason)}</p>}
            {alert.outlived && (
              <p class="small">
                It went on firing after <a href={links.incident(alert.outlived)}>an earlier incident</a>.
              </p>
            )}
            <p class="muted small dotted">
              <Time at={alert.at} />
              {[alert.source, alert.account, alert.region].map((fact) => fact && <span>{fact}</span>)}
            </p>
          </div>
        ))}
        {toggle}
      </div>
    </Section>
  );
}

/** The other services that one fix covers, and how each of their incidents ended. */
export function Followers({ incident: { followers, ending } }: { incident: Incident }) {
  if (followers.length === 0) return null;
  return (
    <Section title={`Also ${ending ? 'affected' : 'affects'} ${plural(followers.length, 'other service')}`}>
      <div class="card rows">
        {followers.map(({ id, service, status, ending }) => (
          <a key={id} class="row linked" href={links.incident(id)}>
            <span class="grow">
              <span class="line">
                <strong>{service}</strong>
                {status && (
                  <Badge
                    {...(status === 'investigating'
                      ? { ...WAITING, label: 'Waiting for this fix' }
                      : STATUS_APPEARANCES[status])}
                  />
                )}
              </span>
              {ending && <span class="said">{wholeWords(whyItEnded(ending))}</span>}
            </span>
            <Icon name="next" />
          </a>
        ))}
      </div>
    </Section>
  );
}
