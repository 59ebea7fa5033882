// Neither CloudWatch's answer nor Prometheus's names a unit. It is worked out when a series is shown, from the metric's
// name or its query, so that stored evidence has one too.
import { KIND_EVIDENCE } from '../../kinds/parts/evidence.ts';
import type { Series } from '../evidence/metrics.ts';
import { readsCores } from '../prometheus/query.ts';
import {
  BYTES,
  count,
  MICROSECONDS,
  MILLISECONDS,
  PERCENT,
  SECONDS,
  SHARE,
  UNKNOWN,
  type Unit,
  type UnitRules,
} from './units.ts';

/** Matched against `NAMESPACE NAME`, after the kinds' own. The first that matches wins. */
const BY_NAME: UnitRules = [
  [/^AWS\/\S+ \w*(?:Latency|Duration|IteratorAge|ExecutionTime)$/, MILLISECONDS],
  [/^AWS\/\S+ (?:Free(?:able)?(?:Memory|StorageSpace|LocalStorage)|\w*(?:Swap|Disk)Usage|Network(?:In|Out))$/, BYTES],
  [/^AWS\/\S+ (?:BurstBalance|\w*(?:Error|Hit)Rate|\w*HitRatio)$/, PERCENT],
  [/ \S*(?:percent|utili[sz]ation|%)/i, PERCENT],
  [/ \S*bytes/i, BYTES],
  [/ \S*micros(?:econds)?$/i, MICROSECONDS],
  [/ \S*(?:[Mm]illis(?:econds)?|[a-z]Ms|[_.-]ms)$/, MILLISECONDS],
  [/ \S*sec(?:ond)?s$/i, SECONDS],
  [/IOPS$/, count('operation', true)],
];

/** What is counted, by a word in the name. */
const NOUNS: readonly (readonly [RegExp, string])[] = [
  [/throttl/i, 'throttle'],
  [/[45]xx|error|fault|fail/i, 'error'],
  [/conn(?:ection)?s?(?![a-z])|connection/i, 'connection'],
  [/HostCount/, 'target'],
  [/message/i, 'message'],
  [/invocation|execution/i, 'invocation'],
  [/request|^Count$|QueueDepth/i, 'request'],
  [/eviction/i, 'eviction'],
  [/credit/i, 'credit'],
  [/units$/i, 'unit'],
  [/AllowanceExceeded|packet/i, 'packet'],
  [/task/i, 'task'],
];
const BY_SIGNAL: Partial<Record<Series['signal'], string>> = {
  errors: 'error',
  requests: 'request',
  throttles: 'throttle',
};

const nounIn = (text: string) => NOUNS.find(([words]) => words.test(text))?.[1];

/** `query` is the evidence's, which for Prometheus is the server's address and then the PromQL. */
export function unitOf(series: Series, query = ''): Unit {
  const { namespace, name, statistic, signal } = series;
  if (namespace === 'Prometheus') return unitOfQuery(series, query.replace(/^\S+ /, ''));
  if (statistic === 'Expression') return UNKNOWN;
  if (statistic === 'SampleCount') return count(BY_SIGNAL[signal] ?? 'sample');
  const rules = [...KIND_EVIDENCE.flatMap(({ units = [] }) => units), ...BY_NAME];
  const named = rules.find(([words]) => words.test(`${namespace} ${name.replaceAll(' ', '')}`))?.[1];
  if (named) return named;
  if (signal === 'cpu' || signal === 'memory') return fitsPercent(series) ? PERCENT : UNKNOWN;
  // The mean of a count of errors, each 0 or 1, is their share of the requests.
  if (statistic === 'Average' && /^AWS\/ApiGateway [45]xx/i.test(`${namespace} ${name}`)) return SHARE;
  if (signal === 'latency' || /latency|duration|time$|rat(?:e|io)$/i.test(name)) return UNKNOWN;
  const noun = nounIn(name) ?? BY_SIGNAL[signal];
  return noun ? count(noun) : statistic === 'Sum' || /count$/i.test(name) ? count('') : UNKNOWN;
}

const fitsPercent = ({ points }: Series) => points.every(([, value]) => value <= 100);

/** Prometheus's names end in their unit. Arithmetic with a number can change it, and only the usual cases are followed. */
function unitOfQuery(series: Series, query: string): Unit {
  // A label can hold anything, such as the slash of a path.
  const code = query.replace(/"(?:[^"\\]|\\.)*"/g, '');
  const { statistic, signal } = series;
  const factors = [...code.matchAll(/([*/]) ?(\d[\d.e]*)\b|\b(\d[\d.e]*) ?\*/g)];
  const scale = factors.reduce(
    (all, [, sign, after, before]) => all * Number(after ?? before) ** (sign === '/' ? -1 : 1),
    1,
  );
  const divides = /\/\s*[^\d\s]/.test(code);
  const isMean = /_sum\b[^/]*\/[^/]*_count\b/.test(code);
  const perSecond = /\bi?rate ?\(|:i?rate\d/.test(code) && !isMean && !code.includes('histogram_quantile');

  if (signal === 'cpu' || signal === 'memory') {
    if (divides || scale === 100 || /percent|ratio|_cpu_usage\b/.test(code)) return PERCENT;
    if (code.includes('_seconds_total')) return readsCores(query) ? count('core') : PERCENT;
  }
  if (divides && !isMean) return scale === 100 ? PERCENT : statistic === 'Ratio' ? SHARE : UNKNOWN;
  if (/_ratio\b|:ratio/.test(code)) return scale === 100 ? PERCENT : SHARE;
  if (/_percent/.test(code) && scale === 1) return PERCENT;
  const isCounted = /_count\b/.test(code) && !isMean;
  if (/_bytes/.test(code) && !isCounted) return { of: 'bytes', perSecond, inBytes: 1 / scale };
  const inMs = /_(?:milliseconds|ms)(?![a-z])/.test(code) ? 1 : /_seconds/.test(code) ? 1000 : undefined;
  if (inMs && !isCounted && !perSecond) return { of: 'time', inMs: inMs / scale };
  if (signal === 'cpu' || signal === 'memory') return fitsPercent(series) ? PERCENT : UNKNOWN;
  if (signal === 'latency' || scale !== 1 || isMean) return UNKNOWN;
  const noun = BY_SIGNAL[signal] ?? nounIn(code);
  return noun || perSecond ? count(noun ?? '', perSecond) : UNKNOWN;
}
