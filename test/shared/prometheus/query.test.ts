import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  isCondition,
  lookBackSeconds,
  readsBareCounter,
  readsCores,
  scaleOf,
  statisticOf,
} from '../../../shared/prometheus/query.ts';

it.each([
  ['up', 0],
  ['rate(a[1m]) / rate(b[1h30m])', 5400],
  ['rate(a{path=~"[5m]"}[ 90s ]) # not [1d]', 90],
  ['max_over_time(rate(a[1m])[10m:30s])', 660],
  ['job:errors:rate5m{job="shop"}', 300],
  ['rate(a[2m] offset 1w)', 120],
  ['rate(a[45])', 45],
])('%s looks back %i seconds', (query, seconds) => {
  expect(lookBackSeconds(query)).toBe(seconds);
});

it.each([
  ['used / limit', 100],
  ['sum(used)\n/\nsum(limit)', 100],
  ['1 - avg(rate(node_cpu_seconds_total{mode="idle"}[1m]))', 100],
  ['instance:cpu:ratio', 100],
  ['max(process_cpu_usage)', 100],
  ['100 * (1 - avg(rate(node_cpu_seconds_total{mode="idle"}[1m])))', 1],
  ['used / 1024 / 1024', 1],
  ['busy{mount="/var"}', 1],
  ['busy_duration', 1],
])('as CPU, %j is multiplied by %i', (query, scale) => {
  expect([scaleOf({ query, signal: 'cpu' }), scaleOf({ query, signal: 'errors' })]).toEqual([scale, 1]);
});

it.each([
  ['errors', 'sum(rate(failed_total{path="/a"}[1m]))', 'Rate'],
  ['errors', 'sum(rate(failed_total[1m])) / sum(rate(all_total[1m]))', 'Ratio'],
  ['errors', '100 * sum(rate(failed_total[1m])) / sum(rate(all_total[1m]))', 'Value'],
  ['requests', 'increase(all_total[1m])', 'Sum'],
  ['latency', 'histogram_quantile(0.999, rate(seconds_bucket[1m]))', 'p99.9'],
  ['latency', 'rate(seconds_sum[1m]) / rate(seconds_count[1m])', 'Average'],
])('as %s, %s is a %s', (signal, query, statistic) => {
  expect(statisticOf({ query, signal })).toBe(statistic);
});

it('tells a bare counter from its rate', () => {
  const queries = ['sum(failed_total)', 'rate(failed_total[1m])', 'job:failed_total:rate5m', 'queue_depth'];
  expect(queries.map(readsBareCounter)).toEqual([true, false, false, false]);
});

it('tells cores from a share of them', () => {
  const cores = 'rate(process_cpu_seconds_total[1m])';
  expect([cores, `${cores} / limit`, `100 * ${cores}`].map(readsCores)).toEqual([true, false, false]);
});

it.each([
  ['latency > 1', true],
  ['avg(up{job!="a"}) == 0', true],
  ['up{job!="a", path="a>b"}', false],
  ['a / (b > 0)', false],
  ['latency <= bool 1', false],
])('whether %s is a condition: %s', (query, is) => {
  expect(isCondition(query)).toBe(is);
});

it("is not swayed by anything in a label's value", () => {
  const value = fc.string({ unit: fc.constantFrom('"', '\\', '[9h]', '/', '100', '#', "'", '`', 'x') });
  const property = fc.property(value, (text) => {
    const query = `rate(a{b=${JSON.stringify(text)}}[1m])`;
    expect([lookBackSeconds(query), statisticOf({ query, signal: 'errors' })]).toEqual([60, 'Rate']);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
