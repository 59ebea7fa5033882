import { named } from '../../shared/aws/names.ts';
import type { Dependency } from '../../shared/config/sources.ts';
import { text } from '../../shared/config/values.ts';
import type { Description, MetricRows, TrailMatch } from '../../shared/resources/description.ts';
import { rdsTargetOf } from './target.ts';

// RDS is no dependency of its own: a database of any engine takes these keys, and this description.

export const rdsKeys = {
  rds: text.optional().describe("The RDS instance's identifier or ARN."),
  rdsCluster: text.optional().describe("The Aurora cluster's identifier or ARN."),
};

const METRICS: MetricRows = [
  ['DatabaseConnections', 'Maximum', 'other'],
  ['FreeableMemory', 'Minimum', 'other'],
  ['ReadLatency', 'Average', 'latency'],
  ['WriteLatency', 'Average', 'latency'],
  ['WriteIOPS', 'Average', 'other'],
  ['DiskQueueDepth', 'Average', 'other'],
  ['AuroraReplicaLag', 'Maximum', 'other'],
  ['ReplicaLag', 'Maximum', 'other'],
  ['FreeStorageSpace', 'Minimum', 'other'],
];

/** Which security groups are the database's is known only to RDS, so this takes any that loses a rule for its port. */
function closingOf(port: number | string, region: string | undefined): TrailMatch {
  return {
    name: `port ${port}`,
    region,
    source: 'ec2',
    // A rule that is revoked by its id has its port only in the answer.
    isIn: (parameter) =>
      ['ipPermissions', 'response.revokedSecurityGroupRuleSet'].some((rules) =>
        parameter(rules).split(/[{},]/).includes(`"fromPort":${port}`),
      ),
    read: (_call, parameter) => ({ detail: parameter('groupId') }),
  };
}

/** A database's description with what RDS knows of it. `engineMetrics` are those that only its engine publishes. */
export function onRds(
  database: Description,
  dependency: Dependency,
  port: number | string,
  engineMetrics: MetricRows,
): Description {
  const target = rdsTargetOf(dependency);
  if (!target) return database;
  const { cluster, instance, home } = target;
  const parts = [
    ...(cluster ? [{ ...cluster, prefix: 'rds-cluster', parameter: 'dBClusterIdentifier' }] : []),
    ...(instance ? [{ ...instance, prefix: 'rds', parameter: 'dBInstanceIdentifier' }] : []),
  ];
  const dimensions = { [instance ? 'DBInstanceIdentifier' : 'DBClusterIdentifier']: home.name };
  const trail = parts.map(
    ({ name, region, parameter: key }): TrailMatch => ({
      name,
      region,
      source: 'rds',
      isIn: (parameter) => named(parameter(key)).name.toLowerCase() === name,
    }),
  );
  // A cluster's mean hides a writer at its limit beside an idle reader.
  const cpu = ['CPUUtilization', instance ? 'Average' : 'Maximum', 'cpu'] as const;
  return {
    ...database,
    names: [
      ...parts.map(({ prefix, name, region, account }) => ({ name: `${prefix}:${name}`, region, account })),
      ...database.names,
      // Version 0.1 kept an ARN as written, in locks and holds that may still stand.
      ...parts.filter(({ id, name }) => id !== name).map(({ prefix, id }) => `${prefix}:${id}`),
    ],
    onAws: true,
    region: home.region,
    metrics: [{ namespace: 'AWS/RDS', dimensions, rows: [cpu, ...METRICS, ...engineMetrics] }],
    trail: [...trail, closingOf(port, home.region), ...(database.trail ?? [])],
  };
}
