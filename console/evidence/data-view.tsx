import type { Incident } from '../../shared/contract/incident.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { viewOf } from '../../shared/views/view-of.ts';
import type { Mark } from './chart.ts';
import { GenericView } from './generic-view.tsx';
import { LogsView } from './logs.tsx';
import { MetricsView } from './metrics.tsx';

interface DataViewProps {
  item: Evidence;
  /** The paths in it that the diagnosis cites. */
  paths: readonly string[];
  incident: Incident;
}

export function EvidenceDataView({ item, paths, incident }: DataViewProps) {
  const { data } = item;
  if (data?.kind === 'logs') return <LogsView data={data} paths={paths} />;
  if (data?.kind === 'metrics') {
    const later = [...incident.latestMetrics, ...incident.latestChecks].filter(({ probe }) => probe === item.probe);
    return <MetricsView data={data} query={item.query} later={later} paths={paths} marks={marksOf(incident)} />;
  }
  const view = viewOf(item);
  return view ? <GenericView view={view} /> : null;
}

function marksOf({ alerts, openedAt, action }: Incident): Mark[] {
  // An alarm that has cleared carries the time of its clearing; the incident opened when it fired.
  const [fired = openedAt] = [openedAt, ...alerts.filter(({ state }) => state === 'firing').map(({ at }) => at)].sort();
  const marks: Mark[] = alerts.length > 0 ? [{ kind: 'alarm', at: fired }] : [];
  return action ? [...marks, { kind: 'action', at: action.startedAt }] : marks;
}
