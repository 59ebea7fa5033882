import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { name, text } from '../../shared/config/values.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { nameIn } from '../../shared/resources/resource-name.ts';

export const config = {
  actions: [
    z.strictObject({
      type: z.literal('rds-restart'),
      dependency: name.describe("The database's name under `dependencies`."),
      instances: z
        .array(text)
        .optional()
        .describe("The cluster's members that may be rebooted. Without them, a cluster is only started."),
    }),
  ],
} satisfies KindConfig;

const HOST = /^([^.]+)\.(cluster-(?:ro-)?)?([a-z0-9]+)\.([a-z0-9-]+)\.rds\.amazonaws\.com$/;

export const describe: Describe = {
  nameOfHost(host) {
    const [, identifier, cluster, endpoint, region] = HOST.exec(host) ?? [];
    return identifier && nameIn(`${cluster ? 'rds-cluster' : 'rds'}:${identifier}`, { region, endpoint });
  },
  actions: {
    'rds-restart': {
      changes: 'dependency',
      misfit({ dependency: name }, service) {
        const dependency = dependencyNamed(service, name);
        if (dependency && ('rds' in dependency || 'rdsCluster' in dependency)) return undefined;
        return `names ${name}, which needs rds or rdsCluster to be restarted, as only a database can have`;
      },
    },
  },
};
