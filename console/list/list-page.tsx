import { commandLine } from '../../shared/commands.ts';
import { type Status, statusSchema } from '../../shared/incident/records.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { STATUS_APPEARANCES } from '../parts/badge.tsx';
import { Icon } from '../parts/icon.tsx';
import { Empty, Loaded, useTitle } from '../parts/states.tsx';
import { Command } from '../parts/words.tsx';
import { links } from '../routes.ts';
import { Groups, needsDecision } from './groups.tsx';
import { LostPages, PassedOver } from './unheard.tsx';

const PAGE_SIZE = 25;

type Filter = { service?: string; status?: Status };

export function ListPage({ query }: { query: URLSearchParams }) {
  const { api } = useSignedIn();
  const filter = {
    service: query.get('service') ?? undefined,
    status: statusSchema.safeParse(query.get('status')).data,
  };
  const before = query.get('before') ?? undefined;

  async function load() {
    const isFront = !filter.status && !before;
    const [page, pending, left] = await Promise.all([
      api.list({ ...filter, before, limit: PAGE_SIZE }),
      // Asked for apart, so that nothing that waits for a person is left on a later page.
      isFront ? api.list({ ...filter, status: 'awaiting-approval', limit: 200 }) : undefined,
      api.list({ service: filter.service, needs: 'person', limit: 200 }),
    ]);
    const byId = new Map([...page.incidents, ...(pending?.incidents ?? [])].map((incident) => [incident.id, incident]));
    // Only this list says who holds each, so the other pages take their rows from it too.
    for (const incident of left.incidents) if (isFront || byId.has(incident.id)) byId.set(incident.id, incident);
    return { incidents: [...byId.values()], next: page.next };
  }
  const live = useLive(String(query), load, () => 5000);
  const unheard = useLive('unheard', api.unheard, () => 10_000);
  const waiting = live.value?.incidents.filter((one) => needsDecision(one) || one.needsPerson).length;
  useTitle(waiting ? `(${waiting}) Incidents` : 'Incidents');

  return (
    <>
      <header class="heading with-controls">
        <h1>Incidents</h1>
        <Filters filter={filter} />
      </header>
      <div class="sections">
        {unheard.value && <LostPages unheard={unheard.value} />}
        <Loaded live={live} what="the incidents">
          {({ incidents, next }) => (
            <>
              {incidents.length === 0 && !next && (
                <NoIncidents filtered={!!(filter.service || filter.status || before)} />
              )}
              <Groups incidents={incidents} reload={live.reload} />
              {(before || next) && <Pages filter={filter} first={!before} next={next} />}
            </>
          )}
        </Loaded>
        {live.value && <PassedOver unheard={unheard} />}
      </div>
    </>
  );
}

function Filters({ filter }: { filter: Filter }) {
  const { session } = useSignedIn();
  // A link may name a service that has since left the configuration.
  const services = new Set([...session.services, ...(filter.service ? [filter.service] : [])]);
  const choose = (key: keyof Filter, value: string) => location.assign(links.incidents({ ...filter, [key]: value }));
  return (
    <div class="filters">
      <select
        aria-label="Service"
        value={filter.service ?? ''}
        onChange={(event) => choose('service', event.currentTarget.value)}
      >
        <option value="">All services</option>
        {[...services].map((service) => (
          <option value={service}>{service}</option>
        ))}
      </select>
      <select
        aria-label="Status"
        value={filter.status ?? ''}
        onChange={(event) => choose('status', event.currentTarget.value)}
      >
        <option value="">Any status</option>
        {statusSchema.options.map((status) => (
          <option value={status}>{STATUS_APPEARANCES[status].label}</option>
        ))}
      </select>
    </div>
  );
}

function Pages({ filter, first, next }: { filter: Filter; first: boolean; next: string | undefined }) {
  return (
    <nav class="line" aria-label="Pages">
      {!first && (
        <a class="button" href={links.incidents(filter)}>
          <Icon name="back" /> Newest
        </a>
      )}
      {next && (
        <a class="button pushed" href={links.incidents({ ...filter, before: next })}>
          Older <Icon name="next" />
        </a>
      )}
    </nav>
  );
}

function NoIncidents({ filtered }: { filtered: boolean }) {
  const { session } = useSignedIn();
  return filtered ? (
    <Empty icon="dash" title="No incident matches">
      <a href={links.incidents()}>Show all incidents</a>
    </Empty>
  ) : (
    <Empty icon="check" title="No incidents yet">
      <p>
        One appears here when an alarm fires. To open one by hand, run{' '}
        <Command>{commandLine(`investigate ${session.services[0] ?? 'SERVICE'}`, session)}</Command>.
      </p>
    </Empty>
  );
}
