import { needsAttention, type RankedAgent, withStandings } from '../../shared/agents/standing.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { type Live, useLive } from '../data/use-live.ts';
import { Empty, Loaded, useTitle } from '../parts/states.tsx';
import { useRoute } from '../routes.ts';
import { AgentList } from './agent-list.tsx';
import { AgentPage } from './agent-page.tsx';
import { selectionIn } from './selection.ts';

/** The list, or one agent. Both need all agents, as each one's cost is compared with the others'. */
export function AgentsPage() {
  const { api } = useSignedIn();
  const route = useRoute();
  const live = useLive(
    'agents',
    () => api.agents.overview().then(withStandings),
    () => 15_000,
  );
  if (route.page === 'agent') return <AgentPage name={route.name} query={route.query} all={live} />;
  return <ListPage live={live} query={route.query} />;
}

function ListPage({ live, query }: { live: Live<RankedAgent[]>; query: URLSearchParams }) {
  const waiting = live.value?.filter(needsAttention).length;
  useTitle(waiting ? `(${waiting}) Agents` : 'Agents');
  return (
    <>
      <header class="heading">
        <h1>Agents</h1>
      </header>
      <Loaded live={live} what="the agents">
        {(agents) =>
          agents.length > 0 ? (
            <AgentList agents={agents} selection={selectionIn(query)} />
          ) : (
            <Empty icon="model" title="No agents are configured">
              <p>
                Add <code>agents</code> or a <code>model</code> to the configuration.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
