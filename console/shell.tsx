import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { commandLine } from '../shared/commands.ts';
import { messageOf } from '../shared/errors.ts';
import { AgentsPage } from './agents/agents-page.tsx';
import { now } from './data/clock.ts';
import { useSignedIn } from './data/signed-in.ts';
import { zoneName } from './format.ts';
import { IncidentPage } from './incident/incident-page.tsx';
import { ListPage } from './list/list-page.tsx';
import { Icon } from './parts/icon.tsx';
import { Empty } from './parts/states.tsx';
import { Command } from './parts/words.tsx';
import { links, type Route, useRoute } from './routes.ts';
import { StatsPage } from './stats/stats-page.tsx';
import { useKeptPlace } from './visits.ts';

/** What a signed-in person sees: the bar, and the page that the address names. */
export function Shell({ onSignOut }: { onSignOut(): void }) {
  const { session } = useSignedIn();
  const route = useRoute();
  const place = 'id' in route ? route.id : 'name' in route ? `agent:${route.name}` : route.page;

  const page = `${place} ${route.query.get('before')}`;
  const leadsToEvidence = route.query.has('evidence');
  useKeptPlace(page, leadsToEvidence);

  // A change of fragment moves no focus, so a screen reader would not notice the new page.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (leadsToEvidence) return;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <>
      <header class="bar">
        <a class="brand" href={links.incidents()} aria-label="Pizarra">
          <img src="/icon.svg" alt="" width="26" height="26" />
          <span class="wide-only">Pizarra</span>
        </a>
        <nav aria-label="Main">
          <a href={links.incidents()} aria-current={route.page === 'incidents' || 'id' in route}>
            Incidents
          </a>
          <a href={links.stats()} aria-current={route.page === 'stats'}>
            Track record
          </a>
          {session.agents.length > 0 && (
            <a href={links.agents()} aria-current={route.page === 'agents' || route.page === 'agent'}>
              Agents
            </a>
          )}
        </nav>
        <button
          type="button"
          class="button quiet pushed"
          popovertarget="account"
          aria-label={`Account: ${session.name}`}
        >
          <Icon name="person" />
          <span class="wide-only one-line">{session.name}</span>
        </button>
        <div id="account" class="card padded" popover="auto">
          <strong>{session.name}</strong>
          <p class="muted small">{session.mayDecide ? 'May approve and reject' : 'May look, but not decide'}</p>
          <button type="button" class="button" onClick={onSignOut}>
            Sign out
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Page key={place} route={route} />
      </main>
      <footer class="zone muted small">Clock times are in your time zone, {zoneName(now())}.</footer>
    </>
  );
}

function Page({ route }: { route: Route }) {
  const [error] = useErrorBoundary();
  const { session } = useSignedIn();
  if (error) {
    const commands = 'id' in route ? [`show ${route.id}`, `approve ${route.id}`] : ['list'];
    return (
      <Empty icon="warning" title="This page could not be shown">
        <p role="alert">{messageOf(error)}</p>
        <p>In a terminal, you can do the same:</p>
        {commands.map((words) => (
          <p key={words}>
            <Command>{commandLine(words, session)}</Command>
          </p>
        ))}
      </Empty>
    );
  }
  if ('id' in route) return <IncidentPage route={route} />;
  if (route.page === 'incidents') return <ListPage query={route.query} />;
  if (route.page === 'stats') return <StatsPage query={route.query} />;
  if (route.page === 'agents' || route.page === 'agent') return <AgentsPage />;
  return (
    <Empty icon="unseen" title="There is no such page">
      <a href={links.incidents()}>Go to the incidents</a>
    </Empty>
  );
}
