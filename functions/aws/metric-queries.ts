import type { MetricDataQuery } from '@aws-sdk/client-cloudwatch';
import type { Metric } from '../../shared/config/metric.ts';

/** With no `Unit`, as a wrong one finds nothing. */
export function queryFor(metric: Omit<Metric, 'signal'>, Id: string, Period: number): MetricDataQuery {
  const Dimensions = Object.entries(metric.dimensions).map(([Name, Value]) => ({ Name, Value }));
  const Metric = { Namespace: metric.namespace, MetricName: metric.name, Dimensions };
  return { Id, MetricStat: { Metric, Period, Stat: metric.statistic } };
}

/** The metric that a query reads, unless it is an expression. */
export function metricIn({ MetricStat }: MetricDataQuery): Omit<Metric, 'signal'> | undefined {
  if (!MetricStat) return undefined;
  const { Namespace: namespace = '', MetricName: name = '', Dimensions = [] } = MetricStat.Metric ?? {};
  const dimensions = Object.fromEntries(Dimensions.map(({ Name = '', Value = '' }) => [Name, Value]));
  return { namespace, name, dimensions, statistic: MetricStat.Stat ?? '' };
}
