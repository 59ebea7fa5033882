import type { Service } from '../../../shared/config/service.ts';
import type { Observation } from '../../../shared/evidence/evidence.ts';
import type { Series } from '../../../shared/evidence/metrics.ts';
import { calledServices } from '../../../shared/metrics/call-graph.ts';
import { unitOf } from '../../../shared/metrics/unit-of.ts';
import { measure } from '../../../shared/metrics/units.ts';
import { baselineStart, periodFor } from '../../../shared/metrics/window.ts';
import { lookBackSeconds } from '../../../shared/prometheus/query.ts';
import { OWN_QUERY } from '../../../shared/prometheus/recovery.ts';
import { oneLine, span } from '../../../shared/text.ts';
import type { Probe, ProbeContext, ProbeScope } from '../probe.ts';
import { alsoLookingBack } from '../wrapped-probe.ts';
import { type Answer, queryRange, type Range } from './client.ts';
import { seriesCloseUp } from './close-up.ts';
import { doubtAbout } from './doubts.ts';
import type { NamedQuery } from './series.ts';
import { addressOf, needsOf } from './server.ts';

/** A series takes up to 2 KB, and a piece of evidence may hold 24 KB. */
const MAX_SERIES = 10;
/** A verification reads one point of each series, so more of them fit. */
const MAX_SERIES_VERIFIED = 60;
/** Prometheus has data within seconds, so a young incident is read in finer steps than CloudWatch's minute. */
const FINE_STEP = 30;
const FINE_UP_TO_SECONDS = 1200;

/** Each has a name of its own in the service: `errors`, `errors#2`. */
export function queriesOf(service: Service): NamedQuery[] {
  const seen = new Map<string, number>();
  return service.metrics
    .filter((metric) => 'prometheus' in metric)
    .map((metric) => {
      const name = metric.name ?? (metric.signal === 'other' ? 'metric' : metric.signal);
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      return { ...metric, name: nth > 1 ? `${name}#${nth}` : name, component: metric.subject ?? service.name };
    });
}

/** One for each of the service's queries, and for each query that a service which it calls has about itself. */
export function prometheusProbes({ config, service }: ProbeScope): Probe[] {
  const own = queriesOf(service).map((query) => probeOf(`${OWN_QUERY}${query.name}`, query, true));
  const called = calledServices(config, service).flatMap((callee) =>
    queriesOf(callee)
      .filter(({ component }) => !Object.hasOwn(callee.dependencies, component))
      .map((query) => probeOf(`prometheus-of:${callee.name}:${query.name}`, query, false)),
  );
  return [...own, ...called];
}

function probeOf(key: string, query: NamedQuery, isOwn: boolean): Probe {
  return alsoLookingBack({
    key,
    subject: query.component,
    needs: needsOf(query),
    async look(context) {
      if (context.purpose !== 'verify') return observe(query, incidentRange(context), context);
      if (!isOwn) return [];
      const end = Math.floor(context.now.getTime() / 1000);
      const left = context.since.getTime() / 1000 + lookBackSeconds(query.query) - end;
      if (left <= 0) return observe(query, { start: end, end, step: 1 }, context);
      const summary = `${query.name} holds data from before the action for another ${span(Math.ceil(left) * 1000)}`;
      return { status: 'empty', summary, query: askedOf(query) };
    },
  });
}

const askedOf = (query: NamedQuery) => `${addressOf(query)} ${query.query.trim()}`;

/** CloudWatch's window and baseline, in steps that end at this very moment. */
function incidentRange({ since, now }: ProbeContext): Range {
  // Not rounded down, or the sample that has just set off an alert could be left out.
  const end = now.getTime() / 1000;
  const period = periodFor(since, now);
  const step = end - since.getTime() / 1000 <= FINE_UP_TO_SECONDS ? FINE_STEP : period;
  return { start: end - step * Math.max(0, Math.floor((end - baselineStart(since, period)) / step)), end, step };
}

async function observe(query: NamedQuery, range: Range, context: ProbeContext): Promise<Observation> {
  const answer = await queryRange(query, query.query, range, context.signal);
  const all = await seriesCloseUp(query, answer.rows, range, context);
  const series = all.slice(0, context.purpose === 'verify' ? MAX_SERIES_VERIFIED : MAX_SERIES);
  // Remarks on a query's style say nothing of whether its answer is whole.
  const warnings = answer.warnings.filter((text) => !text.startsWith('PromQL info'));
  const doubt = doubtAbout(query, series, context.since);
  // A trial shows the doubt as a warning, and a verification compares a query only with itself.
  const isGap = doubt?.hidesFault && context.purpose !== 'trial' && context.purpose !== 'verify';
  const omissions = [
    ...warnings.map((text) => `Prometheus warns: ${text}`),
    ...(all.length > series.length ? [`of ${all.length} series, only the worst ${series.length} were kept`] : []),
    ...(isGap ? [`the query ${doubt.words}`] : []),
  ];
  return {
    status: series.some(({ points }) => (points.at(-1)?.[0] ?? 0) + range.step > +context.since / 1000)
      ? 'found'
      : 'empty',
    summary: summaryOf(query, series, answer, range),
    partial: omissions.join('; ') || undefined,
    warning: doubt && `The query ${query.name} ${doubt.words}`,
    query: askedOf(query),
    data: { kind: 'metrics', series },
  };
}

function summaryOf(query: NamedQuery, [first, ...others]: Series[], { rows }: Answer, range: Range) {
  const { name, component } = query;
  const [at = 0, value = 0] = first?.points.at(-1) ?? [];
  if (!first)
    return `${name} of ${component} ${rows.length > 0 ? 'has no value that is a number' : 'matches no series'}`;
  const age = range.end - at >= 2 * range.step ? `was last seen ${span((range.end - at) * 1000)} ago, at` : 'is';
  const unit = unitOf(first, askedOf(query));
  const usual = first.baseline ? `, and is usually ${measure(first.baseline.median, unit)}` : '';
  return oneLine(
    `${first.name} of ${component} ${age} ${measure(value, unit)}${usual}${others.length > 0 ? ` (${others.length} more series)` : ''}`,
  );
}
