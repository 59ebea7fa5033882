import type { Alert } from '../../shared/alarms/alert.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { plural, printable } from '../../shared/text.ts';
import { type Appearance, Badge } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { useFirst } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { links } from '../routes.ts';

const ALERT_LOOKS: Record<Alert['state'], Appearance> = {
  firing: { label: 'Firing', tone: 'bad' },
  resolved: { label: 'Cleared', tone: 'good' },
  'insufficient-data': { label: 'No data', tone: 'warn' },
};

export function Alarms({ alerts }: { alerts: readonly Alert[] }) {
  // The summary shows the size of a storm, so it must not be folded away.
  const summaryFirst = alerts.toSorted((a, b) => Number(!a.summary) - Number(!b.summary));
  const [shown, toggle] = useFirst(3, summaryFirst, 'alarms');
  if (alerts.length === 0) return null;
  return (
    <Section title="Alarms" aside="As last reported">
      <div class="card rows">
        {shown.map((alert) => (
          <div key={alert.key} class="row">
            <p class="line spread">
              <strong>{printable(alert.name)}</strong>
              <Badge {...ALERT_LOOKS[alert.state]} />
            </p>
            {alert.reason && <p class="said">{printable(alert.reason)}</p>}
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

/** The other services that one fix covers. It belongs above the decision, as it changes what is at stake. */
export function Followers({ followers }: Pick<Incident, 'followers'>) {
  if (followers.length === 0) return null;
  return (
    <Callout tone="busy" icon="link" title={`Also affects ${plural(followers.length, 'other service')}`}>
      <p class="line">
        {followers.map(({ id, service }) => (
          <a key={id} href={links.incident(id)}>
            {service}
          </a>
        ))}
      </p>
    </Callout>
  );
}
