import type { Service } from './service.ts';
import type { Dependency, PostgresDependency } from './sources.ts';
import { parsePostgresUrl } from './values.ts';

const RDS_HOST = /^([^.]+)\.(cluster-(?:ro-)?)?[a-z0-9]+\.[a-z0-9-]+\.rds\.amazonaws\.com$/;

/**
 * What locks and rate limits go by: the address of the dependency named `subject`, else the service. Services that
 * spell one address differently, or use other accounts and databases on one server, get the same text.
 */
export function resourceOf(service: Service, subject: string): string {
  const dependency = Object.hasOwn(service.dependencies, subject) ? service.dependencies[subject] : undefined;
  return dependency ? addressOf(dependency) : `service:${service.name}`;
}

function addressOf(dependency: Dependency): string {
  if (dependency.type === 'postgres') return databaseAddress(dependency);
  if (dependency.type === 'tcp') return hostAndPort(dependency.host, dependency.port);
  // A queue's URL and its ARN both end in its name.
  if (dependency.type === 'sqs') return `sqs:${dependency.queue.split(/[:/]/).findLast(Boolean)}`;
  const url = new URL(dependency.url);
  return hostAndPort(url.hostname, url.port || (url.protocol === 'https:' ? 443 : 80));
}

function databaseAddress(database: PostgresDependency): string {
  if (database.rds) return `rds:${database.rds.toLowerCase()}`;
  if (database.rdsCluster) return `rds-cluster:${database.rdsCluster.toLowerCase()}`;
  const url = database.url ? parsePostgresUrl(database.url) : undefined;
  if (!url && !database.host) return `secretsmanager/${database.secret}`;
  const host = database.host ?? (url?.searchParams.get('host') || url?.hostname || 'localhost');
  return hostAndPort(host, database.port ?? (url?.searchParams.get('port') || url?.port || 5432));
}

function hostAndPort(written: string, port: number | string): string {
  const host = written.toLowerCase().replace(/^\[|[\].]$/g, '');
  const [, identifier, cluster] = RDS_HOST.exec(host) ?? [];
  if (identifier) return `${cluster ? 'rds-cluster' : 'rds'}:${identifier}`;
  if (host === 'localhost' || host === '::1') return `127.0.0.1:${port}`;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
