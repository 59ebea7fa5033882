import type { ComponentChildren } from 'preact';
import type { Unheard } from '../../shared/contract/routes.ts';
import { messageOf } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { type Live, useLive } from '../data/use-live.ts';
import { Callout } from '../parts/callout.tsx';
import { useFirst } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';
import { Ago } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';

/** Notices that have not got through, and payloads that were not taken. They go above the list, which cannot show them. */
export function LostPages({ unheard: { notices, payloads } }: { unheard: Unheard }) {
  const [shown, toggle] = useFirst(3, notices, 'notices', 'Not delivered');
  if (notices.length + payloads.length === 0) return null;
  return (
    <div class="stack">
      {notices.length > 0 && (
        <Callout tone="bad" icon="warning" title={`${plural(notices.length, 'notice')} not delivered`}>
          {shown.map(({ incident, service, detail }) => (
            <p key={incident}>
              <a href={links.incident(incident)}>{service}</a>: {wholeWords(detail)}
            </p>
          ))}
          {toggle}
        </Callout>
      )}
      {payloads.map(({ reason, count, lastAt }) => (
        <Callout key={reason} tone="warn" icon="warning" title="An alarm payload was not taken whole">
          <p>{wholeWords(reason)}</p>
          <Times count={count} lastAt={lastAt} />
        </Callout>
      ))}
    </div>
  );
}

/** Alarms that opened nothing, because no service claims them or they are muted. */
export function PassedOver({ unheard }: { unheard: Live<Unheard> }) {
  const { api } = useSignedIn();
  const unmatched = useLive('unmatched', api.unmatchedAlarms, () => 30_000);
  return (
    <>
      <CountedAlarms title="Alarms that match no service" alarms={unmatched.value} error={unmatched.error}>
        These open no incident. To have one investigated, add its name to a service's <code>alarms</code>.
      </CountedAlarms>
      <CountedAlarms title="Muted alarms" alarms={unheard.value?.muted} error={unheard.error}>
        These opened no incident in the last week: they were muted, suppressed, silenced or ignored, had a severity of
        none, or had no data.
      </CountedAlarms>
    </>
  );
}

interface CountedAlarmsProps {
  title: string;
  alarms?: Unheard['muted'];
  error: unknown;
  children: ComponentChildren;
}

function CountedAlarms({ title, alarms = [], error, children }: CountedAlarmsProps) {
  const [shown, toggle] = useFirst(5, alarms, 'alarms', title);
  if (alarms.length === 0 && !error) return null;
  return (
    <Section title={title}>
      <div class="card rows">
        {error !== undefined && <p class="row muted">Could not load them. {messageOf(error)}</p>}
        {shown.map(({ name, count, lastAt }) => (
          <p key={name} class="row line spread">
            <strong>{wholeWords(name)}</strong>
            <Times count={count} lastAt={lastAt} />
          </p>
        ))}
        {toggle}
      </div>
      <p class="footnote muted small">{children}</p>
    </Section>
  );
}

function Times({ count, lastAt }: { count: number; lastAt: string }) {
  return (
    <span class="muted small">
      {plural(count, 'time')}, last <Ago at={lastAt} />
    </span>
  );
}
