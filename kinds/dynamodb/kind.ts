import * as z from 'zod';
import { named } from '../../shared/aws/names.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { isDeployTimeValue, text } from '../../shared/config/values.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { trailOf } from './trail.ts';

const TABLE = /^(?:arn:[\w-]+:dynamodb:[\w-]+:\d{12}:table\/)?[\w.-]{3,255}$/;

export const config = {
  dependency: z.strictObject({
    type: z.literal('dynamodb'),
    table: z
      .string()
      .refine((value) => isDeployTimeValue(value) || TABLE.test(value), {
        error: "must be a table's name or its ARN, which ends in table/NAME. Its indexes are found from that",
      })
      .describe("The table's name or ARN."),
  }),
  actions: [
    z.strictObject({
      type: z.literal('dynamodb-raise-capacity'),
      dependency: text.describe("The table's name under `dependencies`."),
      max: z
        .number()
        .int()
        .positive()
        .describe('The most read or write capacity units to give the table, or one index.'),
    }),
  ],
} satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'dynamodb') return undefined;
    const { name, region, account } = named(dependency.table);
    return {
      // With the role 'database', the errors that any SQL driver logs would be blamed on the table.
      role: 'other',
      names: [{ name: `dynamodb:${name}`, region, account }],
      stateIsCheck: true,
      onAws: true,
      region,
      trail: trailOf(name, region),
    };
  },
  trafficBeside({ namespace, name, dimensions: { TableName, GlobalSecondaryIndexName } }) {
    if (namespace !== 'AWS/DynamoDB' || !TableName) return undefined;
    const dimensions = { TableName, ...(GlobalSecondaryIndexName && { GlobalSecondaryIndexName }) };
    const both = ['Read', 'Write'];
    const own = both.filter((access) => name.startsWith(access));
    return (own.length > 0 ? own : both).map((access) => ({
      namespace,
      name: `Consumed${access}CapacityUnits`,
      statistic: 'Sum',
      dimensions,
    }));
  },
  actions: {
    'dynamodb-raise-capacity': {
      changes: 'dependency',
      misfit: ({ dependency }, service) =>
        dependencyNamed(service, dependency)?.type === 'dynamodb'
          ? undefined
          : `names ${dependency}, which is not a dependency of type dynamodb`,
    },
  },
};
