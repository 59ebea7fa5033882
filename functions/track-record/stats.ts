import { groupBy } from '../../shared/batches.ts';
import type { Figures, Stats } from '../../shared/contract/stats.ts';
import type { Runtime } from '../runtime.ts';
import { openIncidents } from '../storage/partitions.ts';
import { catchUpTrackRecord } from './catch-up.ts';
import { tallySince } from './periods.ts';
import { type CauseCounts, sumOf } from './tally.ts';

const NOISIEST = 10;
/** The sweeper leaves little to do. But local mode may have run none, and after an upgrade there is all of the past. */
const CATCHING_UP_MS = 5000;

interface Scope {
  readonly since: Date;
  /** It need not be in the configuration any more. */
  readonly service?: string;
}

export async function readStats(runtime: Runtime, scope: Scope, catchingUpMs = CATCHING_UP_MS): Promise<Stats> {
  const { since } = scope;
  const complete = await catchUpTrackRecord(runtime, catchingUpMs);
  const [tally, open] = await Promise.all([tallySince(runtime.control, since), openIncidents(runtime.control).list()]);

  const services = [...groupBy(tally.causes.list(scope), (row) => row.service)]
    .map(([service, causes]) => ({ service, causes, counts: sumOf(causes) }))
    .sort((a, b) => b.counts.incidents - a.counts.incidents || (a.service < b.service ? -1 : 1));
  const actions = tally.actions.list(scope).map(({ service, name, counts }) => ({ service, action: name, ...counts }));
  const alarms = tally.alarms.list({ ...scope, limit: NOISIEST });
  return {
    since: since.toISOString(),
    complete,
    shortened: (['causes', 'actions', 'alarms'] as const).filter((list) => tally[list].cut),
    open: open.filter(({ service }) => service === (scope.service ?? service)).length,
    ...figuresOf(sumOf(services)),
    services: services.map(({ service, counts }) => ({ service, ...figuresOf(counts) })),
    causes: services.flatMap(({ service, causes }) =>
      causes.map(({ name, counts }) => ({ service, cause: name, ...figuresOf(counts) })),
    ),
    actions: actions.sort((a, b) => b.proposed + b.wouldPropose - (a.proposed + a.wouldPropose)),
    alarms: alarms.map(({ service, name, counts }) => ({ service, name, ...counts })),
  };
}

function figuresOf({ diagnosed, msToDiagnosis, msToRecovery, ...counts }: CauseCounts): Figures {
  const meanSeconds = (ms: number, count: number) => (count > 0 ? Math.round(ms / count) / 1000 : null);
  return {
    ...counts,
    meanSecondsToDiagnosis: meanSeconds(msToDiagnosis, diagnosed),
    meanSecondsToRecovery: meanSeconds(msToRecovery, counts.recovered),
  };
}
