import type { Service } from '../../shared/config/service.ts';
import type { Dependency, PostgresDependency } from '../../shared/config/sources.ts';
import { parsePostgresUrl } from '../../shared/config/values.ts';
import { type Named, namedQueue } from '../aws/names.ts';
import { ecsTargetOf, lambdaTargetOf, rdsTargetOf } from '../aws/targets.ts';
import { nameIn, type Place } from './resource-name.ts';

// Each function gives every name that one part of the configuration has for a resource, the most telling first.
// `home` is where Pizarra is deployed, and so where a resource with a bare name is.

const RDS_HOST = /^([^.]+)\.(cluster-(?:ro-)?)?([a-z0-9]+)\.([a-z0-9-]+)\.rds\.amazonaws\.com$/;

function awsName(name: string, { region, account }: Place, home: Place): string {
  return nameIn(name, { region: region ?? home.region, account: account ?? home.account });
}

/** A service is what it runs on, which two services can share. */
export function namesOfService(service: Service, home: Place): string[] {
  const ecs = ecsTargetOf(service);
  const lambda = lambdaTargetOf(service);
  const { pidFile } = service.runsOn ?? {};
  return [
    ...(ecs ? [awsName(`ecs:${ecs.path}`, ecs.cluster.region ? ecs.cluster : ecs.service, home)] : []),
    ...(lambda ? [awsName(`lambda:${lambda.label}`, lambda, home)] : []),
    ...(pidFile ? [`process:${pidFile}`] : []),
    `service:${service.name}`,
  ];
}

export function namesOfDependency(dependency: Dependency, home: Place): string[] {
  if (dependency.type === 'postgres') return namesOfDatabase(dependency, home);
  if (dependency.type === 'tcp') return [hostAndPort(dependency.host, dependency.port)];
  if (dependency.type === 'http') return [addressOfUrl(dependency.url)];
  const queue = namedQueue(dependency.queue.replace(/\/$/, ''));
  return [awsName(`sqs:${queue.name}`, queue, home)];
}

export function addressOfUrl(written: string): string {
  const url = new URL(written);
  return hostAndPort(url.hostname, url.port || (url.protocol === 'https:' ? 443 : 80));
}

function namesOfDatabase(database: PostgresDependency, home: Place): string[] {
  const { cluster, instance } = rdsTargetOf(database) ?? {};
  const url = database.url ? parsePostgresUrl(database.url) : undefined;
  const host = database.host ?? (url && (url.searchParams.get('host') || url.hostname || 'localhost'));
  const port = database.port ?? (url?.searchParams.get('port') || url?.port || 5432);
  const rds = (kind: string, one: Named | undefined) => (one ? [awsName(`${kind}:${one.name}`, one, home)] : []);
  // Version 0.1 kept an ARN as written, in locks and holds that may still stand.
  const asWritten = (kind: string, one: Named | undefined) => (one && one.id !== one.name ? [`${kind}:${one.id}`] : []);
  return [
    ...rds('rds-cluster', cluster),
    ...rds('rds', instance),
    ...(host
      ? [hostAndPort(host, port)]
      : database.secret
        ? [...new Set([secretName(database.secret), database.secret])].map((one) => `secretsmanager/${one}`)
        : []),
    ...asWritten('rds-cluster', cluster),
    ...asWritten('rds', instance),
  ];
}

/** A secret's ARN ends in its name and six random characters. */
const secretName = (secret: string) => secret.replace(/^arn:.*?:secret:(.+?)(?:-\w{6})?$/, '$1');

function hostAndPort(written: string, port: number | string): string {
  const host = written.toLowerCase().replace(/^\[|[\].]$/g, '');
  const [, identifier, cluster, endpoint, region] = RDS_HOST.exec(host) ?? [];
  if (identifier) return nameIn(`${cluster ? 'rds-cluster' : 'rds'}:${identifier}`, { region, endpoint });
  if (host === 'localhost' || host === '::1') return `127.0.0.1:${port}`;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
