import type { Incident } from '../../shared/contract/incident.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { titleOf } from '../../shared/views/title.ts';
import { Badge } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { EvidenceDataView } from './data-view.tsx';
import { VERDICTS, verdictOn } from './verdict.ts';

/** Every check, worst first. `query` may name one to bring into view. */
export function EvidenceList({ incident, query }: { incident: Incident; query: URLSearchParams }) {
  // Probes finish in any order.
  const inOrder = incident.evidence.toSorted((a, b) => a.id.localeCompare(b.id));
  const groups = Object.values(VERDICTS)
    .map((verdict) => ({ verdict, items: inOrder.filter((item) => verdictOn(item) === verdict) }))
    .filter(({ items }) => items.length > 0);
  if (groups.length === 0) return null;

  const tally = groups.map(({ verdict, items }) => `${items.length} ${verdict.label.toLowerCase()}`).join(', ');
  return (
    <Section title="Evidence" aside={incident.ending ? `At the time: ${tally}` : tally}>
      <div class="card rows">
        {groups
          .flatMap(({ items }) => items)
          .map((item) => (
            <Check
              key={item.id}
              item={item}
              incident={incident}
              reveal={query.get('evidence') === item.id ? query : undefined}
            />
          ))}
      </div>
    </Section>
  );
}

function Check({ item, incident, reveal }: { item: Evidence; incident: Incident; reveal: object | undefined }) {
  const verdict = verdictOn(item);
  const later = incident.latestChecks.find(({ probe }) => probe === item.probe);
  const citations = incident.diagnosis?.citations.filter(({ evidence }) => evidence === item.id) ?? [];
  const paths = citations.map(({ path }) => path);
  const changed = later && later.ok !== item.ok ? verdictOn(later) : undefined;
  // These say more at a glance than their one line can.
  const worthSeeing = item.data?.kind === 'metrics' || (item.data?.kind === 'logs' && paths.length > 0);

  const summary = (
    <>
      <span class={`disc ${verdict.tone}`}>
        <Icon name={verdict.icon} />
      </span>
      <span class="grow">
        <span class="titled">
          <strong>{titleOf(item)}</strong>
          <span class={`verdict ${verdict.tone}`}>{verdict.label}</span>
        </span>
        <span class="said">{wholeWords(item.summary)}</span>
        <span class="line marks">
          {item.partial && <Badge tone="warn" label="Partial" />}
          {changed && <Badge {...changed} label={`${changed.label} ${incident.ending ? 'later' : 'since'}`} />}
          {item.round.startsWith('model') && <Badge tone="model" icon="model" label="Asked by the model" />}
        </span>
      </span>
    </>
  );
  return (
    <Disclosure summary={summary} startsOpen={worthSeeing} reveal={reveal}>
      {item.partial && (
        <Callout tone="warn" icon="unseen" title="Only partly seen">
          {wholeWords(item.partial)}
        </Callout>
      )}
      <EvidenceDataView item={item} paths={paths} incident={incident} />
      {later && (
        <p class="small">
          <span class="muted">
            Checked again at <Time at={later.at} />:
          </span>{' '}
          {wholeWords(later.summary)}
        </p>
      )}
      <footer class="provenance small muted">
        <span>
          Looked at <Time at={item.at} />
          {item.query && (
            <>
              {' with '}
              <code>{wholeWords(item.query)}</code>
            </>
          )}
        </span>
        {item.link && isAwsConsole(item.link) && (
          <a href={item.link} target="_blank" rel="noreferrer">
            Open in AWS <Icon name="external" />
          </a>
        )}
      </footer>
    </Disclosure>
  );
}

/** Any of Pizarra's roles can append evidence, so a link is followed only to where its label says. */
function isAwsConsole(link: string): boolean {
  return /^https:\/\/([a-z0-9-]{1,30}\.)?console\.(aws\.amazon\.com|amazonaws-us-gov\.com|amazonaws\.cn)\//.test(link);
}
