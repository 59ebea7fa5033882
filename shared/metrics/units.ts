// Neither CloudWatch's answer nor Prometheus's names a unit. It is worked out when a series is shown, from the metric's
// name or its query, so that stored evidence has one too.
import type { Series } from '../evidence/metrics.ts';
import { readsCores } from '../prometheus/query.ts';

export type Unit =
  | { readonly of: 'bytes'; readonly perSecond?: boolean; readonly inBytes?: number }
  | { readonly of: 'time'; readonly inMs: number }
  | { readonly of: 'percent'; readonly times: number }
  | { readonly of: 'count'; readonly noun: string; readonly perSecond?: boolean }
  | { readonly of: 'unknown' };

const BYTES: Unit = { of: 'bytes' };
const BYTE_RATE: Unit = { of: 'bytes', perSecond: true };
const SECONDS: Unit = { of: 'time', inMs: 1000 };
const MILLISECONDS: Unit = { of: 'time', inMs: 1 };
const MICROSECONDS: Unit = { of: 'time', inMs: 0.001 };
const PERCENT: Unit = { of: 'percent', times: 1 };
const SHARE: Unit = { of: 'percent', times: 100 };
const UNKNOWN: Unit = { of: 'unknown' };
const count = (noun: string, perSecond = false): Unit => ({ of: 'count', noun, perSecond });

/** Matched against `NAMESPACE NAME`. The first that matches wins. AWS's own come first, as AWS documents them. */
const BY_NAME: readonly (readonly [RegExp, Unit])[] = [
  [/^AWS\/ElastiCache \w*Latency$/, MICROSECONDS],
  [/^AWS\/RDS (?:Aurora\w*Lag\w*|(?:Commit|DDL|DML|Delete|Insert|Select|Update)Latency)$/, MILLISECONDS],
  [/^AWS\/(?:RDS|ELB|DocDB) (?:Read|Write)?Latency$|^AWS\/\w+ (?:Replica(?:tion)?Lag|TargetResponseTime)$/, SECONDS],
  [/^AWS\/SQS ApproximateAgeOfOldestMessage$/, SECONDS],
  [/^AWS\/\S+ \w*(?:Latency|Duration|IteratorAge|ExecutionTime)$/, MILLISECONDS],
  [/^AWS\/RDS (?:TransactionLogsGeneration|(?:Read|Write|Network\w*)Throughput)$/, BYTE_RATE],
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
  const named = BY_NAME.find(([words]) => words.test(`${namespace} ${name.replaceAll(' ', '')}`))?.[1];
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

const digits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const number = (value: number) =>
  Math.abs(value) >= 100 && Math.abs(value) < 1e6 ? Math.round(value).toLocaleString('en-US') : compact.format(value);

const BYTE_STEPS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((name, power) => [name, 1024 ** power] as const);
const TIME_STEPS = [
  ['µs', 0.001],
  ['ms', 1],
  ['s', 1000],
  ['min', 60_000],
  ['h', 3_600_000],
] as const;

/** The unit that suits values of this size, as what follows the number, and how many stored units make one of it. */
export function scaleFor(unit: Unit, size: number): { readonly suffix: string; readonly per: number } {
  switch (unit.of) {
    case 'bytes': {
      const { inBytes = 1 } = unit;
      const [name = 'B', per = 1] = BYTE_STEPS.findLast(([, bytes]) => Math.abs(size) * inBytes >= bytes) ?? [];
      return { suffix: ` ${name}${unit.perSecond ? '/s' : ''}`, per: per / inBytes };
    }
    case 'time': {
      const ms = Math.abs(size) * unit.inMs;
      // 90 s reads better than 1.5 min.
      const [name = 'ms', per = 1] = TIME_STEPS.findLast(([, step]) => ms >= (step > 1000 ? 2 * step : step)) ?? [];
      return { suffix: ` ${name}`, per: per / unit.inMs };
    }
    case 'percent':
      return { suffix: '%', per: 1 / unit.times };
    default:
      return { suffix: unit.of === 'count' && unit.perSecond ? '/s' : '', per: 1 };
  }
}

/** `5 GiB`, `84 ms`, `12.5%`, `131 errors`, `3 requests/s`. */
export function measure(value: number, unit: Unit): string {
  const { suffix, per } = scaleFor(unit, value);
  const shown = Math.abs(value / per) < 1 ? digits.format(value / per) : number(value / per);
  const noun = unit.of === 'count' && unit.noun ? ` ${unit.noun}${shown === '1' ? '' : 's'}` : '';
  return shown + noun + suffix;
}

/** For an axis whose numbers carry no unit of their own: `errors`, `count`. */
export function axisLabel(unit: Unit): string | undefined {
  if (unit.of === 'unknown') return 'unit not known';
  return unit.of === 'count' ? (unit.noun ? `${unit.noun}s` : 'count') : undefined;
}
