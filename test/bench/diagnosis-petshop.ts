import { configSchema, findService } from '../../shared/config/config.ts';
import { InputError } from '../../shared/errors.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { type Points, SIGNALS } from '../../shared/evidence/metrics.ts';
import { makeSeries } from '../../shared/metrics/series.ts';
import { baselineStart } from '../../shared/metrics/window.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';
import { type Case, keyOf, readCases, timesOf } from './petshop-data.ts';

/** As far as an incident looks back from its alarm. */
const LOOK_BACK_SECONDS = 900;

/**
 * What a deployment would read of a case: its own points, and the three hours before the incident. The baseline was
 * recorded at another time, so its end is moved to the start of the incident.
 */
export function readingOf({ baseline, columns, alarmAt }: Case) {
  const [times, usualTimes] = [timesOf(columns), timesOf(baseline)];
  const period = Math.min(...usualTimes.slice(1).map((at, index) => at - (usualTimes[index] ?? 0)), 300);
  const since = new Date((alarmAt - LOOK_BACK_SECONDS) * 1000);
  const start = baselineStart(since, period);
  const moved = Math.min(alarmAt - LOOK_BACK_SECONDS, ...times) - period - (usualTimes.at(-1) ?? 0);
  const usual = new Map(baseline.map((column) => [keyOf(column), column.points]));
  const read = columns.map((column) => {
    const history = (usual.get(keyOf(column)) ?? []).map(([at, value]): Points[number] => [at + moved, value]);
    return { ...column, points: [...history, ...column.points].filter(([at]) => at >= start) };
  });
  return { since, now: new Date((times.at(-1) ?? alarmAt) * 1000), columns: read };
}

/** The diagnosis sees numbered services, their metrics and an alarm. `ranked` is whom it blames, likeliest first. */
export function diagnoseCase(given: Case) {
  const { calls, alarmed, alarmAt } = given;
  const names = [...calls.keys()];
  const alias = (component: string) => `service-${names.indexOf(component)}`;
  const services = Object.fromEntries(names.map((name) => [alias(name), { calls: calls.get(name)?.map(alias) }]));
  const config = configSchema.parse({ services });
  const service = findService(config, alias(alarmed));
  if (!service) throw new InputError(`graph.csv has no component ${alarmed}`);

  const { since, now, columns } = readingOf(given);
  const evidence = names.map((name): Evidence => {
    const series = columns
      .filter(({ component }) => component === name)
      .map(({ metric, statistic, points }) => {
        const signal = SIGNALS.find((known) => known === metric) ?? 'other';
        const named = { component: alias(name), namespace: 'X-Ray', name: metric, statistic, signal };
        return makeSeries(named, points, since);
      });
    const probe = `metrics:${alias(name)}`;
    const look = { id: probe, probe, tool: 'get_system_metrics', subject: service.name, round: 'first' } as const;
    return { ...look, at: now.toISOString(), status: 'found', summary: '', data: { kind: 'metrics', series } };
  });

  const at = new Date(alarmAt * 1000).toISOString();
  const alert = { key: 'alarm', source: 'cloudwatch', name: 'alarm', state: 'firing', at } as const;
  const diagnosis = diagnose({ service, config, evidence, alerts: [alert], since, now });
  const blames = ({ cause }: { cause: string }) => cause !== 'inconclusive' && cause !== 'no-fault';
  const subjects = new Set([diagnosis, ...diagnosis.alternatives].filter(blames).map(({ subject }) => subject));
  const ranked = [...subjects].flatMap((subject) => names.find((name) => alias(name) === subject) ?? []);
  return { cause: diagnosis.cause, lead: blames(diagnosis), ranked };
}

/** Every case under a folder laid out as the PetShop data set is. One with no fault is `quiet`, and not among `cases`. */
export function scorePetShop(folder: string) {
  const results = readCases(folder).map((each) => {
    const { name, expected } = each;
    const { lead, ranked } = diagnoseCase(each);
    return { name, expected, ranked: expected === null && !lead ? [] : ranked };
  });
  const quiet = results.filter(({ expected }) => expected === null);
  const within = (places: number) =>
    results.filter(({ ranked, expected }) => expected !== null && ranked.slice(0, places).includes(expected)).length;
  const counts = {
    cases: results.length - quiet.length,
    top1: within(1),
    top3: within(3),
    quiet: quiet.length,
    falseLeads: quiet.filter(({ ranked }) => ranked.length > 0).length,
  };
  return { counts, results };
}
