import { expect, it } from 'vitest';
import { continued } from '../../../shared/metrics/later.ts';
import { unitOf } from '../../../shared/metrics/unit-of.ts';
import { measure } from '../../../shared/metrics/units.ts';
import { scaleOf, statisticOf } from '../../../shared/prometheus/query.ts';

const GIB = 2 ** 30;

it.each([
  ['AWS/RDS', 'FreeStorageSpace', 'Minimum', 'other', 5 * GIB, '5 GiB'],
  ['AWS/RDS', 'FreeableMemory', 'Minimum', 'other', 1000 * 2 ** 20, '1,000 MiB'],
  ['AWS/RDS', 'WriteLatency', 'Average', 'latency', 0.004, '4 ms'],
  ['AWS/RDS', 'ReplicaLag', 'Maximum', 'other', 90, '90 s'],
  ['AWS/RDS', 'AuroraReplicaLag', 'Maximum', 'other', 90, '90 ms'],
  ['AWS/RDS', 'TransactionLogsGeneration', 'Average', 'other', 2048, '2 KiB/s'],
  ['AWS/RDS', 'WriteIOPS', 'Average', 'other', 300, '300 operations/s'],
  ['AWS/RDS', 'DatabaseConnections', 'Maximum', 'other', 71, '71 connections'],
  ['AWS/ECS', 'CPUUtilization', 'Average', 'cpu', 87.54, '87.5%'],
  ['AWS/Lambda', 'Duration', 'Maximum', 'latency', 2500, '2.5 s'],
  ['AWS/ApplicationELB', 'TargetResponseTime', 'Average', 'latency', 0.084, '84 ms'],
  ['AWS/ApplicationELB', 'HTTPCode_Target_5XX_Count', 'Sum', 'errors', 1, '1 error'],
  ['AWS/ApiGateway', 'Count', 'SampleCount', 'requests', 1840, '1,840 requests'],
  ['AWS/ApiGateway', '5XXError', 'Average', 'errors', 0.25, '25%'],
  ['AWS/ElastiCache', 'SuccessfulReadRequestLatency', 'Average', 'other', 400, '400 µs'],
  ['AWS/SQS', 'ApproximateAgeOfOldestMessage', 'Maximum', 'other', 600, '10 min'],
  ['CWAgent', 'disk_used_percent', 'Maximum', 'other', 91, '91%'],
  ['Shop', 'CheckoutLatencyMs', 'p95', 'latency', 120, '120 ms'],
  ['Shop', 'CheckoutLatency', 'p95', 'latency', 120, '120'],
  ['Alarm', 'cpu-percent-high', 'Expression', 'other', 3, '3'],
])('%s %s (%s) has its unit', (namespace, name, statistic, signal, value, words) => {
  expect(measure(value, unitOf({ namespace, name, statistic, signal, points: [[0, value]] }))).toBe(words);
});

it.each([
  ['process_resident_memory_bytes', 'memory', 5 * GIB, '5 GiB'],
  ['node_memory_Active_bytes / node_memory_MemTotal_bytes', 'memory', 0.5, '50%'],
  ['rate(process_cpu_seconds_total[1m])', 'cpu', 0.5, '0.5 cores'],
  ['100 * rate(process_cpu_seconds_total[1m])', 'cpu', 50, '50%'],
  ['histogram_quantile(0.95, rate(http_duration_seconds_bucket{path="/a"}[1m]))', 'latency', 0.25, '250 ms'],
  ['1000 * rate(http_duration_seconds_sum[1m]) / rate(http_duration_seconds_count[1m])', 'latency', 250, '250 ms'],
  ['sum(rate(http_duration_seconds_count[1m]))', 'requests', 12, '12 requests/s'],
  ['sum(rate(errors_total[1m])) / sum(rate(requests_total[1m]))', 'errors', 0.125, '12.5%'],
  ['sum(increase(errors_total[5m]))', 'errors', 40, '40 errors'],
  ['rate(sent_bytes_total[1m])', 'other', 2048, '2 KiB/s'],
  ['free_bytes / 1024 / 1024', 'other', 512, '512 MiB'],
])('the query %s has its unit', (query, signal, answer, words) => {
  const value = answer * scaleOf({ query, signal });
  const series = { namespace: 'Prometheus', statistic: statisticOf({ query, signal }), signal, points: [[0, value]] };
  expect(measure(value, unitOf(series, `http://127.0.0.1:9090 ${query}`))).toBe(words);
});

const errors = (step, ...values) => ({
  ...{ component: 'shop', namespace: 'AWS/Lambda', name: 'Errors', statistic: 'Sum' },
  points: values.map((value, n) => [n * step, value]).filter(([, value]) => value !== null),
});
const look = (series) => ({ data: { kind: 'metrics', series: [series] } });

it('carries a series on with what later looks found', () => {
  expect(continued(errors(60, 0, 9, 4), [look(errors(60, null, 9, 8, 0))])).toEqual(errors(60, 0, 9, 8, 0));
});

it('never puts sums over one minute and over five on one line', () => {
  const later = errors(300, null, 40, 0);
  expect(continued(errors(60, 0, 9, 4), [look(later)])).toEqual(later);
});
