// What a PromQL query's text says about its answer. Only Prometheus parses it, so anything unclear gets a neutral reading.
import type { PrometheusMetric } from '../config/metric.ts';

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };

const PERCENT = /\b100\b|percent/;
const MICROMETER_SHARES = /\b(?:process|system)_cpu_usage\b/;

/** Strings and comments can hold anything, such as the slash of a path. */
const codeOf = (query: string) => query.replace(/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?|#.*/g, ' ');

function secondsIn(duration: string): number {
  const parts = [...duration.matchAll(/(\d{1,9})(ms|[smhdwy]?)/g)];
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * (UNIT_SECONDS[unit || 's'] ?? 0), 0);
}

/**
 * How old a sample can be and still be part of the answer: 300 for `rate(errors_total[5m])`, and for a recording rule
 * that is named `job:errors:rate5m`. An `offset` is left out, as it is how a query compares today with last week.
 */
export function lookBackSeconds(query: string): number {
  const code = codeOf(query);
  const longest = (pattern: RegExp) =>
    Math.max(0, ...[...code.matchAll(pattern)].map(([, span = '']) => secondsIn(span)));
  const ranges = Math.max(longest(/\[ *(\w{1,30}) *\]/g), longest(/:[a-z_]{1,30}(\d{1,3}[smh])\b/g));
  return Math.ceil(ranges + longest(/\[ *(\w{1,30}) *:/g));
}

/** It divides one measure by another, and has not been made a percentage. */
function isShare(query: string): boolean {
  const code = codeOf(query);
  const divides = /\/ *[^\d ]/.test(code.replace(/\s+/g, ' ')) || /(?<![a-z])ratio(?![a-z])/.test(code);
  const isKnown = /\bmode="idle"/.test(query) || MICROMETER_SHARES.test(code);
  return (divides || isKnown) && !PERCENT.test(code);
}

/** CPU and memory are judged as percentages. */
export function scaleOf({ query, signal }: Pick<PrometheusMetric, 'query' | 'signal'>): number {
  return (signal === 'cpu' || signal === 'memory') && isShare(query) ? 100 : 1;
}

/** In CloudWatch's words where it has one, since the rules know those. A `Rate` is per second, and a `Ratio` out of 1. */
export function statisticOf({ query, signal }: Pick<PrometheusMetric, 'query' | 'signal'>): string {
  const code = codeOf(query);
  if (signal === 'cpu' || signal === 'memory') return 'Percent';
  if (signal === 'latency') {
    const quantile = /histogram_quantile ?\(\s{0,40}(0?\.\d{1,4})/.exec(code)?.[1];
    if (quantile) return `p${Number((100 * Number(quantile)).toFixed(2))}`;
    return code.includes('/') ? 'Average' : 'Value';
  }
  if (isShare(query)) return 'Ratio';
  if (/[*/]/.test(code)) return 'Value';
  if (/\bi?rate ?\(|:i?rate\d/.test(code)) return 'Rate';
  return /\bincrease ?\(/.test(code) ? 'Sum' : 'Value';
}

/** A counter only grows, so its level says nothing of the present. */
export function readsBareCounter(query: string): boolean {
  const code = codeOf(query);
  return /_(?:total|count|sum|bucket)\b(?!:)/.test(code) && !code.includes('[');
}

/** `rate(process_cpu_seconds_total[1m])` counts busy cores, and does not say how many there are. */
export function readsCores(query: string): boolean {
  const code = codeOf(query);
  return /_seconds_total\b/.test(code) && !isShare(query) && !PERCENT.test(code);
}

/** `latency > 1` drops every point that is well. A comparison in brackets, as in `a / (b > 0)`, only guards a part. */
export function isCondition(query: string): boolean {
  let depth = 0;
  for (const [token] of codeOf(query).matchAll(/[({]|[)}]|(?:[<>]=?|[=!]=)(?:\s{0,40}bool\b)?/g)) {
    if ('({'.includes(token)) depth++;
    else if (')}'.includes(token)) depth--;
    else if (depth === 0 && !token.endsWith('bool')) return true;
  }
  return false;
}

/** The labels that it groups by. */
export function groupingLabels(query: string): string[] {
  return [...codeOf(query).matchAll(/\bby ?\(([\w,\s]{1,200})\)/gi)].flatMap(
    ([, list = '']) => list.match(/\w+/g) ?? [],
  );
}
