import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parse } from 'yaml';
import { serviceSchema } from '../../shared/config/service.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import type { Points } from '../../shared/evidence/metrics.ts';
import type { Cause } from '../../shared/incident/causes.ts';
import { makeSeries } from '../../shared/metrics/series.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';

const CAUSE_OF_MODE: Record<string, Cause> = {
  healthy: 'no-fault',
  replication_lag: 'database-replication-lag',
  connection_exhaustion: 'database-connections-exhausted',
  storage_full: 'database-storage-full',
  cpu_saturation: 'database-cpu-saturation',
  failover: 'database-failover',
};

interface RawMetric {
  readonly metric_name: string;
  readonly stat: string;
  readonly timestamps: string[];
  readonly values: number[];
}

interface RawEvent {
  readonly date: string;
  readonly message: string;
  readonly event_categories?: string[];
}

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const scenarioIn = (folder: string) => parse(readFileSync(join(folder, 'scenario.yml'), 'utf8'));

/** The files with this prefix, from the case or else from the case that it is based on. */
function filesOf(folder: string, prefix: string): string[] {
  const own = readdirSync(folder).filter((name) => name.startsWith(prefix) && name.endsWith('.json'));
  const { base } = scenarioIn(folder);
  const inherited = base && join(dirname(folder), base);
  if (own.length > 0 || !inherited || inherited === folder || !existsSync(inherited))
    return own.map((name) => join(folder, name));
  return filesOf(inherited, prefix);
}

/** The product sees what its own probes would: metrics and events. It is told no status, as the cases record none. */
function causeOf(folder: string): Cause {
  const metrics: RawMetric[] = filesOf(folder, 'aws_cloudwatch_metrics')
    .map(readJson)
    .flatMap((file) => file.metric_data_results ?? (file.metric_name ? [file] : []));
  const rawEvents: RawEvent[] = filesOf(folder, 'aws_rds_events').flatMap((path) => readJson(path).events ?? []);
  const events = rawEvents
    .map(({ date, message, event_categories: categories = [] }) => ({
      at: new Date(date).toISOString(),
      message,
      categories,
    }))
    .sort((a, b) => b.at.localeCompare(a.at));

  const measured = metrics.flatMap(({ timestamps }) => timestamps);
  const times = (measured.length > 0 ? measured : events.map(({ at }) => at)).map(Date.parse);
  if (times.length === 0) times.push(Date.now());
  const [since, now] = [new Date(Math.min(...times)), new Date(Math.max(...times))];
  const series = metrics.map(({ metric_name: name, stat: statistic, timestamps, values }) => {
    const points: Points = timestamps.map((at, index) => [Date.parse(at) / 1000, values[index] ?? Number.NaN]);
    return makeSeries({ component: 'db', namespace: 'AWS/RDS', name, statistic, signal: 'other' }, points, since);
  });

  const look = { subject: 'db', round: 'first', at: now.toISOString(), status: 'found', summary: '' } as const;
  const rds = { kind: 'rds', identifier: 'db', cluster: false, status: 'unknown', events } as const;
  const evidence: Evidence[] = [
    { ...look, id: 'metrics:db', probe: 'metrics:db', tool: 'get_system_metrics', data: { kind: 'metrics', series } },
    { ...look, id: 'rds:db', probe: 'rds:db', tool: 'check_dependency', data: rds },
  ];
  const service = {
    ...serviceSchema.parse({ dependencies: { db: { type: 'postgres', rds: 'db' } } }),
    name: 'service',
  };
  return diagnose({ service, evidence, alerts: [], since, now }).cause;
}

/** Every case under a folder laid out as opensre's RDS scenarios are. */
export function scoreRds(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /(?:^|[/\\])scenario\.yml$/.test(path),
  );
  const results = files.sort().map((file) => {
    const caseFolder = dirname(join(folder, file));
    const mode = String(scenarioIn(caseFolder).failure_mode);
    return { name: relative(folder, caseFolder), expected: CAUSE_OF_MODE[mode] ?? mode, cause: causeOf(caseFolder) };
  });
  const correct = results.filter(({ cause, expected }) => cause === expected).length;
  return { counts: { cases: results.length, correct }, results };
}
