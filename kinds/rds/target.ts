import type { Named } from '../../shared/aws/names.ts';
import { arnIn, named } from '../../shared/aws/names.ts';
import type { Right } from '../../shared/aws/needs.ts';

/** An instance, a cluster, or an instance in its cluster. */
export interface RdsTarget {
  readonly instance?: Named;
  readonly cluster?: Named;
  /** The instance where one is named, else the cluster. */
  readonly home: Named;
}

export function rdsTargetOf(dependency?: { type: string; rds?: string; rdsCluster?: string }): RdsTarget | undefined {
  // RDS takes an identifier in any case, but its ARNs and metrics have it in lower case.
  const [instance, cluster] = [dependency?.rds, dependency?.rdsCluster].map((id) =>
    id ? named(id.toLowerCase()) : undefined,
  );
  const home = instance ?? cluster;
  return home && { instance, cluster, home };
}

export function readDatabase({ instance, cluster, home }: RdsTarget): Right[] {
  return [
    // Which instance is a cluster's writer changes with every failover.
    { actions: ['rds:DescribeDBInstances'], resources: [arnIn(home, 'rds', `db:${instance?.name ?? '*'}`)] },
    ...(cluster
      ? [{ actions: ['rds:DescribeDBClusters'], resources: [arnIn(home, 'rds', `cluster:${cluster.name}`)] }]
      : []),
    { actions: ['rds:DescribeEvents'], resources: ['*'] },
  ];
}
