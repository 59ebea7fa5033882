import type { Incident } from '../../shared/contract/incident.ts';
import { isFinal } from '../../shared/incident/records.ts';
import { plural } from '../../shared/text.ts';
import { summaryWithAuthor } from '../../shared/views/model-words.ts';
import { BlackboardView } from '../blackboard/blackboard-view.tsx';
import { headlineOf } from '../causes.ts';
import { download } from '../data/download.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { useRequest } from '../data/use-request.ts';
import { appearanceOf, Badge } from '../parts/badge.tsx';
import { Refused } from '../parts/callout.tsx';
import { Icon } from '../parts/icon.tsx';
import { LastKnown, Loaded, useTitle } from '../parts/states.tsx';
import { TimeAndAge } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links, type Route } from '../routes.ts';
import { Afterwards } from './afterwards.tsx';
import { Confidence } from './confidence.tsx';
import { findingsAreDated } from './ended.ts';
import { Overview } from './overview.tsx';

/** A closed incident still changes, but seldom once nobody is needed and all that it leads to has ended. */
function pauseAfter(incident: Incident | undefined): number {
  if (!incident?.closed) return 2000;
  const leadsOn = [...incident.chain, ...incident.followers].some(({ status }) => status && !isFinal(status));
  return leadsOn || incident.needsPerson ? 3000 : 10_000;
}

export function IncidentPage({ route: { id, page, query } }: { route: Extract<Route, { id: string }> }) {
  const { api } = useSignedIn();
  const live = useLive(id, () => api.incident(id), pauseAfter);
  const isUnclaimed = live.value?.needsPerson && live.value.holds.length === 0;
  useTitle(live.value ? `${isUnclaimed ? 'Needs a person: ' : ''}${headlineOf(live.value)}` : 'Incident');

  async function change(request: Promise<Incident>) {
    try {
      const answer = await request;
      if (answer.id !== id) location.assign(links.incident(answer.id));
      // Only a read says whether this person can approve.
      else if (answer.status === 'awaiting-approval') live.reload();
      else live.replace(answer);
    } catch (error) {
      // Someone else may have decided, or the request may have landed and only its answer been lost.
      live.reload();
      throw error;
    }
  }

  return (
    <Loaded live={live} what="this incident">
      {(incident) => (
        <>
          <Heading incident={incident} />
          <Tabs id={id} page={page} />
          {page === 'incident' ? (
            <Overview incident={incident} change={change} query={query} />
          ) : (
            <BlackboardView incident={incident} field={query.get('field')} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Heading({ incident }: { incident: Incident }) {
  const { service, diagnosis, openedAt, ending, judgement, purpose } = incident;
  const isOverruled = judgement !== null && judgement.verdict !== 'right';
  return (
    <header class="heading">
      <p class="muted small dotted">
        <a href={links.incidents({ service })}>{service}</a>
        <span>
          opened <TimeAndAge at={openedAt} />
        </span>
      </p>
      <h1>{wholeWords(headlineOf(incident))}</h1>
      <p class="line">
        <span role="status">
          {!ending && <LastKnown />}
          <Badge {...appearanceOf(incident)} />
        </span>
        {diagnosis && !isOverruled && purpose?.kind !== 'undo' && <Confidence of={diagnosis} />}
        {diagnosis && diagnosis.gaps.length > 0 && (
          <Badge tone="warn" icon="unseen" label={plural(diagnosis.gaps.length, 'gap')} />
        )}
      </p>
      <Afterwards incident={incident} />
      {diagnosis && (diagnosis.by === 'model' || !findingsAreDated(incident)) && (
        <p class="lede">
          {(ending || incident.action?.end) && <strong>{isOverruled ? 'Pizarra thought' : 'At the time'}: </strong>}
          {wholeWords(summaryWithAuthor(diagnosis))}
        </p>
      )}
    </header>
  );
}

function Tabs({ id, page }: { id: string; page: Route['page'] }) {
  const { api } = useSignedIn();
  const request = useRequest();
  const saveReport = async () => download(`${id}.md`, 'text/markdown', await api.report(id));
  return (
    <>
      <div class="tabs">
        <nav aria-label="Incident">
          <a href={links.incident(id)} aria-current={page === 'incident' && 'page'}>
            Overview
          </a>
          <a href={links.blackboard(id)} aria-current={page === 'blackboard' && 'page'}>
            Blackboard
          </a>
        </nav>
        <button type="button" class="button quiet" aria-busy={request.busy} onClick={() => request.send(saveReport)}>
          <Icon name="download" />
          Report
        </button>
      </div>
      <Refused reason={request.refusal} />
    </>
  );
}
