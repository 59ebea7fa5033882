import { KIND_DESCRIBE } from '../../kinds/parts/describe.ts';
import { readArn } from '../../shared/aws/names.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Points } from '../../shared/evidence/metrics.ts';
import { serviceMetrics } from '../../shared/resources/metrics.ts';
import { plural, span } from '../../shared/text.ts';
import { type Alarm, breaches } from '../aws/alarm.ts';
import { metricIn, queryFor } from '../aws/metric-queries.ts';
import type { ProbeContext } from './probe.ts';

/** `ok` is absent while nothing is proven either way. */
export interface Verdict {
  readonly ok?: boolean;
  /** Follows "The alarm NAME". */
  readonly words: string;
}

/** CloudWatch starts periods on whole multiples of this, and its newest data takes about as long to settle. */
const tickOf = (alarm: Alarm) => Math.min(alarm.periodSeconds, 60);

/** The longest that it can take, after a fix, until an alarm's whole window lies in settled data. */
export function windowSecondsOf(alarm: Alarm): number {
  return alarm.periodSeconds * alarm.evaluationPeriods + 2 * tickOf(alarm);
}

/** What shows whether anyone used the service: an error count publishes nothing both when all is well and when idle. */
function trafficMetrics(alarm: Alarm, service: Service) {
  const watched = alarm.queries.flatMap((query) => metricIn(query) ?? []);
  const [beside] = watched.flatMap((metric) =>
    KIND_DESCRIBE.flatMap(({ trafficBeside }) => trafficBeside?.(metric) ?? []),
  );
  if (beside) return [beside];
  const region = readArn(alarm.arn)?.region;
  return serviceMetrics(service).filter(
    (metric) => metric.signal === 'requests' && (metric.region ?? region) === region,
  );
}

/** Whether an alarm that reads OK has earned it: on whole periods of real data, all from after `since`. */
export async function verifyRecovery(alarm: Alarm, service: Service, context: ProbeContext): Promise<Verdict> {
  const { periodSeconds: period, evaluationPeriods } = alarm;
  const tick = tickOf(alarm);
  const start = Math.ceil(context.since.getTime() / 1000 / tick) * tick;
  const settled = context.now.getTime() / 1000 - tick;
  const periods = Math.floor((settled - start) / period);
  if (periods < evaluationPeriods) {
    const left = (start + evaluationPeriods * period - settled) * 1000;
    return { words: `is OK, but its window holds data from before the action for another ${span(left)}` };
  }

  const trafficQueries = trafficMetrics(alarm, service).map((metric, index) =>
    queryFor(metric, `pizarra_traffic_${index}`, period),
  );
  const queries = [...alarm.queries, ...trafficQueries];
  const { readMetrics } = await import('../aws/cloudwatch.ts');
  const window = { start: new Date(start * 1000), end: new Date((start + periods * period) * 1000) };
  const read = queries.length > 0 ? await readMetrics(queries, window, context.signal) : undefined;
  const incomplete = queries.map(({ Id = '' }) => read?.(Id).incomplete).find(Boolean);
  if (incomplete) return { words: `is OK, but CloudWatch did not return all of its data (${incomplete})` };
  const pointsOf = (from: typeof queries): Points => from.flatMap(({ Id = '' }) => read?.(Id).points ?? []);

  // An expression such as FILL makes points out of nothing, so where it has inputs, only they are real.
  const inputs = alarm.queries.filter((query) => query.MetricStat);
  const measured =
    alarm.queries.length > 0
      ? pointsOf(inputs.length > 0 ? inputs : [...alarm.queries]).length > 0
      : !alarm.okWithoutData;
  const traffic = pointsOf(trafficQueries);
  const busyAt = traffic.filter(([, requests]) => requests > 0).map(([at]) => at);
  if (busyAt.length === 0 && traffic.length > 0)
    return { words: 'is OK, but there has been no traffic since the action' };
  if (busyAt.length === 0 && !measured) return { words: 'is OK, but on no data: none has come since the action' };

  // Traffic after the last point of a count means that the count has since been zero.
  const [at, value] = pointsOf(alarm.queries.filter(({ Id }) => Id === alarm.watched)).at(-1) ?? [];
  if (at !== undefined && value !== undefined && breaches(alarm, value) && !busyAt.some((busy) => busy > at)) {
    return { ok: false, words: `is OK, but its newest value, ${value}, breaches the threshold of ${alarm.threshold}` };
  }
  return { ok: true, words: `is OK on ${plural(periods, 'whole period')} of real data since the action` };
}
