import type { ComponentChildren } from 'preact';
import type { Figures } from '../../shared/contract/stats.ts';
import { meanTime, share } from '../../shared/report/track-record.ts';
import { plural, whole } from '../../shared/text.ts';
import { links } from '../routes.ts';

export function Totals({ figures, service }: { figures: Figures; service?: string }) {
  const { incidents, followUps, judged, wouldPropose, proposed, ran, recovered } = figures;
  const unjudged = Math.max(incidents - judged, 0);
  return (
    <div>
      <dl class="totals card">
        <Total label="Incidents" value={whole(incidents)}>
          {followUps > 0 && `With ${plural(followUps, 'follow-up')}`}
        </Total>
        <Total label="Judged right" value={share(figures.right, judged)}>
          {unjudged > 0 && <a href={links.incidents({ service })}>{whole(unjudged)} not judged</a>}
        </Total>
        <Total label="False alarms" value={whole(figures.falseAlarms)} />
        <Total label="Would have proposed" value={whole(wouldPropose)}>
          While only observing
        </Total>
        <Total label="Proposals approved" value={share(figures.approved, proposed)}>
          {proposed === 0 ? 'None was made' : `${whole(figures.rejected)} rejected`}
        </Total>
        <Total label="Fixes verified" value={share(figures.resolved, ran)}>
          {ran === 0 ? 'None has run' : figures.undone > 0 && `${whole(figures.undone)} undone`}
        </Total>
        <Total label="Time to diagnosis" value={meanTime(figures.meanSecondsToDiagnosis)}>
          On average
        </Total>
        <Total label="Time to recovery" value={meanTime(figures.meanSecondsToRecovery)}>
          {recovered > 0 ? `Average of ${plural(recovered, 'incident')}` : 'Not known'}
        </Total>
      </dl>
      <p class="footnote muted small">
        A diagnosis counts as right only once a person has said so, on its incident's page.
      </p>
    </div>
  );
}

function Total({ label, value, children }: { label: string; value: string; children?: ComponentChildren }) {
  return (
    <div>
      <dt class="muted small">{label}</dt>
      <dd class="figure">{value}</dd>
      {children && <dd class="muted small">{children}</dd>}
    </div>
  );
}
