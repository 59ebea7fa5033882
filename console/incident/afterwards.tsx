import type { IncidentSummary } from '../../shared/contract/incident.ts';
import type { Judgement } from '../../shared/incident/aftermath.ts';
import { nameOfCause } from '../causes.ts';
import { type Appearance, Badge } from '../parts/badge.tsx';
import { Icon } from '../parts/icon.tsx';
import { Time } from '../parts/time.tsx';

interface Sequel extends Required<Appearance> {
  readonly sentence: string;
  readonly at: string;
}

function sequelOf({ verdict, realCause, by, at }: Judgement): Sequel | undefined {
  const cause = realCause && nameOfCause(realCause);
  if (verdict === 'right') return undefined;
  const mark = { tone: 'warn', icon: 'info', at } as const;
  if (verdict === 'false-alarm') return { ...mark, label: 'False alarm', sentence: `It was a false alarm, said ${by}` };
  return cause
    ? { ...mark, label: `Real cause: ${cause}`, sentence: `The real cause was ${cause}, said ${by}` }
    : { ...mark, label: 'Judged wrong', sentence: `The diagnosis was wrong, said ${by}` };
}

/** What was learnt later, and changes how the rest of the incident reads. */
function sequelsOf({ clearedAt, markedFixed, judgement }: IncidentSummary): Sequel[] {
  const good = { tone: 'good', icon: 'check' } as const;
  return [
    markedFixed && {
      ...good,
      label: 'Marked fixed',
      sentence: `${markedFixed.by} marked it fixed`,
      at: markedFixed.at,
    },
    clearedAt && { ...good, label: 'Cleared later', sentence: 'Its alarms cleared after it ended', at: clearedAt },
    judgement && sequelOf(judgement),
  ].flatMap((sequel) => sequel || []);
}

export function Afterwards({ incident }: { incident: IncidentSummary }) {
  const sequels = sequelsOf(incident);
  if (sequels.length === 0) return null;
  return (
    <ul class="afterwards" aria-label="Afterwards">
      {sequels.map(({ label, tone, icon, sentence, at }) => (
        <li key={label}>
          <span class={`disc ${tone}`}>
            <Icon name={icon} />
          </span>
          <p class="dotted">
            <strong>{sentence}</strong>
            <span class="muted">
              <Time at={at} />
            </span>
          </p>
        </li>
      ))}
    </ul>
  );
}

/** For a row of the list. It marks a right diagnosis too, so that the unjudged can be found. */
export function AfterwardsBadges({ incident }: { incident: IncidentSummary }) {
  return (
    <>
      {sequelsOf(incident).map((sequel) => (
        <Badge key={sequel.label} {...sequel} />
      ))}
      {incident.judgement?.verdict === 'right' && <Badge tone="plain" label="Judged right" />}
    </>
  );
}
