import { useEffect, useState } from 'preact/hooks';

/** Routes live in the fragment, which reaches no server and no log. */
export type Route =
  | { readonly page: 'incidents' | 'stats' | 'agents' | 'unknown'; readonly query: URLSearchParams }
  | { readonly page: 'agent'; readonly query: URLSearchParams; readonly name: string }
  | { readonly page: 'incident' | 'blackboard'; readonly query: URLSearchParams; readonly id: string };

type Query = Record<string, string | undefined>;

export function parseRoute(hash: string): Route {
  const [path = '', ...search] = hash.replace(/^#\/?/, '').split('?');
  const query = new URLSearchParams(search.join('?'));
  const [section = 'incidents', id, tab, ...rest] = path.split('/').filter(Boolean);
  if (id === undefined && (section === 'incidents' || section === 'stats' || section === 'agents'))
    return { page: section, query };
  // The id becomes part of the API's path, so a link must not be able to smuggle in `..`.
  if (section === 'incidents' && id && /^[\w-]+$/.test(id) && rest.length === 0) {
    if (tab === undefined) return { page: 'incident', id, query };
    if (tab === 'blackboard') return { page: 'blackboard', id, query };
  }
  if (section === 'agents' && id && /^\w[\w.-]*$/.test(id) && !tab) return { page: 'agent', name: id, query };
  return { page: 'unknown', query };
}

function link(path: string, query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value) search.set(key, value);
  return search.size > 0 ? `#${path}?${search}` : `#${path}`;
}

export const links = {
  incidents: (query?: Query) => link('/incidents', query),
  incident: (id: string) => link(`/incidents/${id}`),
  evidence: (id: string, evidence: string) => link(`/incidents/${id}`, { evidence }),
  blackboard: (id: string, field?: string) => link(`/incidents/${id}/blackboard`, { field }),
  stats: (query?: Query) => link('/stats', query),
  agents: (query?: Query) => link('/agents', query),
  agent: (name: string, query?: Query) => link(`/agents/${name}`, query),
};

export function useRoute(): Route {
  const [route, setRoute] = useState(() => parseRoute(location.hash));
  useEffect(() => {
    const follow = () => setRoute(parseRoute(location.hash));
    // A citation that is followed a second time changes no address, but must still lead to its evidence.
    const followAgain = ({ target }: Event) =>
      target instanceof Element && target.closest('a')?.hash === location.hash && follow();
    const listening = new AbortController();
    addEventListener('hashchange', follow, { signal: listening.signal });
    addEventListener('click', followAgain, { signal: listening.signal });
    follow();
    return () => listening.abort();
  }, []);
  return route;
}
