import { DEFAULT_WINDOW, fetchStats, type Stats } from '../../shared/contract/stats.ts';
import {
  ALARM_COLUMNS,
  FIGURE_COLUMNS,
  FIX_COLUMNS,
  OBSERVED_COLUMNS,
  omissionsIn,
  STILL_COUNTING,
} from '../../shared/report/track-record.ts';
import { printable } from '../../shared/text.ts';
import { nameOfCause } from '../causes.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { useLive } from '../data/use-live.ts';
import { Callout } from '../parts/callout.tsx';
import { Empty, Loaded, useTitle } from '../parts/states.tsx';
import { links } from '../routes.ts';
import { FigureTable } from './figure-table.tsx';
import { Totals } from './totals.tsx';

const WINDOWS = {
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  '90d': 'Last 90 days',
  '365d': 'Last year',
};

export function StatsPage({ query }: { query: URLSearchParams }) {
  const { api } = useSignedIn();
  const since = query.get('since') || DEFAULT_WINDOW;
  const service = query.get('service') || undefined;
  const live = useLive(
    String(query),
    () => fetchStats(api, since, service),
    (stats) => (stats?.complete === false ? 1000 : 15_000),
  );
  useTitle('Track record');

  return (
    <>
      <header class="heading with-controls">
        <h1>Track record</h1>
        <Filters since={since} service={service} stats={live.value} />
      </header>
      <Loaded live={live} what="the track record">
        {(stats) => <TrackRecord stats={stats} service={service} />}
      </Loaded>
    </>
  );
}

function Filters({ since, service, stats }: { since: string; service?: string; stats?: Stats }) {
  const { session } = useSignedIn();
  // A link may name another window, or a service that has since left the configuration.
  const windows = Object.hasOwn(WINDOWS, since) ? WINDOWS : { ...WINDOWS, [since]: `Since ${since}` };
  const recorded = stats?.services.map((row) => row.service) ?? [];
  const services = new Set([...session.services, ...recorded, ...(service ? [service] : [])]);
  const choose = (key: string, value: string) => location.assign(links.stats({ since, service, [key]: value }));
  return (
    <div class="filters">
      <select
        aria-label="Service"
        value={service ?? ''}
        onChange={(event) => choose('service', event.currentTarget.value)}
      >
        <option value="">All services</option>
        {[...services].map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Period" value={since} onChange={(event) => choose('since', event.currentTarget.value)}>
        {Object.entries(windows).map(([value, label]) => (
          <option value={value}>{label}</option>
        ))}
      </select>
    </div>
  );
}

function TrackRecord({ stats, service }: { stats: Stats; service?: string }) {
  const omissions = omissionsIn(stats);
  return (
    <div class="sections">
      {!stats.complete && (
        <Callout tone="warn" icon="clock" role="status">
          {STILL_COUNTING}
        </Callout>
      )}
      {stats.incidents > 0 ? (
        <Totals figures={stats} service={service} />
      ) : (
        <Empty icon="dash" title="No incident of this period has ended">
          <p>Once some have, this page shows how often the diagnosis was right, and how often the fix worked.</p>
        </Empty>
      )}
      <FigureTable
        title="By service and cause"
        named="Cause"
        rows={stats.causes}
        nameOf={(row) => nameOfCause(row.cause)}
        columns={FIGURE_COLUMNS}
      />
      <FigureTable
        title="Would have been proposed"
        aside="In observe mode"
        named="Action"
        rows={stats.actions.filter((row) => row.wouldPropose > 0)}
        nameOf={(row) => row.action}
        columns={OBSERVED_COLUMNS}
      />
      <FigureTable
        title="Fixes"
        named="Action"
        rows={stats.actions.filter((row) => row.proposed > 0)}
        nameOf={(row) => row.action}
        columns={FIX_COLUMNS}
      />
      <FigureTable
        title="Noisiest alarms"
        named="Alarm"
        rows={stats.alarms}
        nameOf={(row) => printable(row.name)}
        columns={ALARM_COLUMNS}
      />
      {omissions.length > 0 && <p class="muted small">{omissions.join(' ')}</p>}
    </div>
  );
}
