import type { Metric } from '../config/metric.ts';
import type { Service } from '../config/service.ts';
import { describeDependencies, describeParts, regionOfService } from './describe.ts';
import type { Description } from './description.ts';

export interface WatchedMetric extends Metric {
  /** The service or dependency that it describes. */
  readonly component: string;
  readonly region?: string;
}

function listed({ metrics = [] }: Description, component: string, region?: string): WatchedMetric[] {
  return metrics.flatMap(({ rows, ...place }) =>
    rows.map(([name, statistic, signal]) => ({ component, region, ...place, name, statistic, signal })),
  );
}

/** The standard metrics of what a service runs behind and on, then those that the user lists. */
export function serviceMetrics(service: Service): WatchedMetric[] {
  const { name: component } = service;
  const region = regionOfService(service);
  const parts = describeParts(service).sort((a, b) => Number(b.role === 'front') - Number(a.role === 'front'));
  return [
    ...parts.flatMap((part) => listed(part, component, part.region ?? region)),
    ...service.metrics.map((metric) => ({ ...metric, component, region })),
  ];
}

export function dependencyMetrics(service: Service): WatchedMetric[] {
  return describeDependencies(service).flatMap((dependency) =>
    listed(dependency, dependency.subject, dependency.region),
  );
}
