import { crossCheck } from '../../shared/config/cross-check.ts';
import type { Dependency } from '../../shared/config/sources.ts';
// What the kinds of SQL database share. This folder is no kind itself.
import { name, port, text } from '../../shared/config/values.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import type { ActionTraits, Description, MetricRows } from '../../shared/resources/description.ts';
import { namesBySecret, secretTrail } from '../../shared/resources/secret.ts';
import { onRds, rdsKeys } from '../rds/database.ts';

/** The keys of a database of any engine. Each engine adds `type` and `url`. */
export const databaseKeys = {
  secret: text
    .optional()
    .describe(
      'A Secrets Manager secret: JSON with `username` and `password`, and optionally `host`, `port` and `dbname`.',
    ),
  host: text.optional().describe('Overrides the host in the URL or the secret.'),
  port: port.optional().describe('Overrides the port.'),
  database: text.optional().describe('Overrides the database.'),
  ...rdsKeys,
};

/** The part of the configuration that says where a database is and who to be there. */
export interface DatabaseSource {
  readonly url?: string;
  readonly secret?: string;
  readonly host?: string;
  readonly port?: number;
  readonly database?: string;
  /** A second secret, for its user and password alone. */
  readonly loginSecret?: string;
}

export const saysWhere = crossCheck<DatabaseSource & { rds?: string; rdsCluster?: string }>(
  ['url', 'secret', 'host', 'rds', 'rdsCluster'],
  ({ url, secret, host, rds, rdsCluster }, complain) => {
    if (!(url || secret || host || rds || rdsCluster)) complain([], 'needs a url or, on AWS, a secret or rds');
  },
);

/** A database that Pizarra cannot connect to is watched by its RDS state and metrics alone. */
export const canConnect = ({ url, secret, host }: DatabaseSource) => Boolean(url || secret || host);

/** The keys, besides `type`, of an action that ends blocking sessions. */
export const unblockKeys = {
  dependency: name.describe("The database's name under `dependencies`."),
  url: text.optional().describe("A URL with the action's own login. Default: the dependency's login."),
  secret: text.optional().describe('A secret with that login, in place of `url`.'),
};

export function unblockTraits(type: Dependency['type']): ActionTraits<DatabaseSource & { dependency: string }> {
  return {
    changes: 'dependency',
    misfit(action, service) {
      const { dependency: name } = action;
      const target: (DatabaseSource & { type: string }) | undefined = dependencyNamed(service, name);
      if (target?.type !== type) return `must name a ${type} dependency, and ${name} is of type ${target?.type}`;
      return canConnect(target) || canConnect(action)
        ? undefined
        : `names ${name}, which has no url or secret to connect with`;
    },
  };
}

interface Engine {
  readonly usualPort: number;
  /** What the dependency's URL says, if it has one. */
  readonly url: Pick<DatabaseSource, 'host' | 'port' | 'database'> | undefined;
  /** The RDS metrics that only this engine publishes. */
  readonly metrics?: MetricRows;
}

export function describeDatabase(
  dependency: Dependency & DatabaseSource,
  { usualPort, url, metrics = [] }: Engine,
): Description {
  const { secret } = dependency;
  const host = dependency.host ?? (url && (url.host ?? 'localhost'));
  const port = dependency.port ?? url?.port ?? usualPort;
  const bySecret = secret ? namesBySecret(secret) : [];
  const database: Description = {
    role: 'database',
    names: host ? [{ host, port }] : bySecret,
    path: dependency.database ?? url?.database,
    onAws: secret !== undefined,
    trail: secretTrail(secret),
  };
  return onRds(database, dependency, port, metrics);
}
