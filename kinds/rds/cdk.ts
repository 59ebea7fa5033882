import { Port } from 'aws-cdk-lib/aws-ec2';
import { DatabaseCluster, DatabaseInstance, type IDatabaseCluster, type IDatabaseInstance } from 'aws-cdk-lib/aws-rds';
import type { Surroundings } from '../../infra/config/kind-cdk.ts';
import { defineCdk, isObject } from '../../infra/config/kind-cdk.ts';
import type { DependencyProps } from '../../infra/watch-props.ts';

type RdsObject = IDatabaseInstance | IDatabaseCluster;

export const cdk = defineCdk<{ rds: RdsObject }>()({
  nameKeys: ['rds', 'rdsCluster'],

  action(given, { dependencies }) {
    if (given.type !== 'rds-restart') return undefined;
    const dependency = dependencies?.[given.dependency];
    const database = dependency && 'rds' in dependency ? dependency.rds : undefined;
    // The instances of an Aurora cluster are what a restart reboots.
    const isCluster = isObject(database) && 'clusterIdentifier' in database;
    return { instances: isCluster ? ifKnown(() => database.instanceIdentifiers) : undefined, ...given };
  },
});

type DatabaseProps = Pick<DependencyProps, 'connectTo'> & {
  readonly rds?: RdsObject | string;
  readonly secret?: Parameters<Surroundings['secret']>[0];
  readonly port?: number;
};

/** The configuration of a database of any engine, which may be given as an RDS object. */
export function writeDatabase(
  { connectTo, ...database }: DatabaseProps,
  usualPort: number,
  stack: Surroundings,
): object {
  const { network } = stack;
  const { rds, secret, ...rest } = database;
  if (connectTo) network.reach(connectTo, Port.tcp(rest.port ?? usualPort));
  if (!isObject(rds)) return { ...database, secret: stack.secret(secret) };
  stack.here(rds);
  const identifier =
    'instanceIdentifier' in rds ? { rds: rds.instanceIdentifier } : { rdsCluster: rds.clusterIdentifier };
  // With no credentials only its status is read, which takes no network.
  if (!secret) return { ...identifier, ...rest };
  if (rds instanceof DatabaseInstance || rds instanceof DatabaseCluster) network.offerVpc(rds.vpc);
  const port = rest.port ? Port.tcp(rest.port) : rds.connections.defaultPort;
  if (!connectTo) network.reach(rds, port ?? Port.tcp(usualPort));
  // A probe user's secret often holds only a name and a password. Where the address is not known, it must hold that.
  const endpoint = 'instanceEndpoint' in rds ? rds.instanceEndpoint : ifKnown(() => rds.clusterEndpoint);
  return { ...identifier, host: endpoint?.hostname, port: endpoint?.port, ...rest, secret: stack.secret(secret) };
}

/** An imported cluster throws when asked for an attribute that it was not given. */
function ifKnown<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
