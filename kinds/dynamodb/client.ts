import {
  DescribeTableCommand,
  DynamoDBClient,
  type GlobalSecondaryIndexDescription,
  type TableDescription,
  UpdateTableCommand,
  type UpdateTableInput,
} from '@aws-sdk/client-dynamodb';
import { actingOptions, perRegion, readingOptions } from '../../functions/aws/clients.ts';
import type { Named } from '../../shared/aws/names.ts';
import { isNamed } from '../../shared/errors.ts';
import type { Lane, TableState } from './evidence.ts';

const reader = perRegion((region) => new DynamoDBClient(readingOptions(region)));
const actor = perRegion((region) => new DynamoDBClient(actingOptions(region)));

export interface Table extends Required<Pick<TableState, 'status' | 'onDemand' | 'indexes' | 'lanes'>> {
  readonly arn?: string;
  /** It is a global table. */
  readonly replicated?: boolean;
  /** When each index was last lowered, by its name. The table itself has none. */
  readonly decreasedAt?: ReadonlyMap<string | undefined, Date | undefined>;
}

export async function describeTable({ id, region }: Named, abortSignal: AbortSignal): Promise<Table> {
  try {
    const { Table = {} } = await reader(region).send(new DescribeTableCommand({ TableName: id }), { abortSignal });
    return tableIn(Table);
  } catch (error) {
    if (!isNamed(error, 'ResourceNotFoundException')) throw error;
    return { status: 'MISSING', onDemand: false, indexes: [], lanes: [] };
  }
}

function tableIn(table: TableDescription): Table {
  const { GlobalSecondaryIndexes: global = [], LocalSecondaryIndexes: local = [] } = table;
  const onDemand = table.BillingModeSummary?.BillingMode === 'PAY_PER_REQUEST';
  const parts: Part[] = [table, ...global];
  return {
    arn: table.TableArn,
    status: table.TableStatus ?? 'UNKNOWN',
    onDemand,
    replicated: Boolean(table.Replicas?.length),
    indexes: [
      ...global.map(({ IndexName = '', IndexStatus }) => ({ name: IndexName, status: IndexStatus })),
      ...local.map(({ IndexName = '' }) => ({ name: IndexName })),
    ],
    decreasedAt: new Map(parts.map((part) => [part.IndexName, part.ProvisionedThroughput?.LastDecreaseDateTime])),
    lanes: parts.flatMap((part) => lanesOf(part, onDemand)),
  };
}

type Part = Pick<GlobalSecondaryIndexDescription, 'IndexName' | 'ProvisionedThroughput' | 'OnDemandThroughput'>;

function lanesOf(part: Part, onDemand: boolean): Lane[] {
  const { IndexName: index, ProvisionedThroughput: provisioned = {}, OnDemandThroughput: caps = {} } = part;
  const limits = onDemand
    ? { read: caps.MaxReadRequestUnits, write: caps.MaxWriteRequestUnits }
    : { read: provisioned.ReadCapacityUnits, write: provisioned.WriteCapacityUnits };
  return (['read', 'write'] as const).map((access) => {
    // A cap of -1 is none.
    const limit = Math.max(limits[access] ?? 0, 0) || undefined;
    return { index, access, limit, decreasesToday: provisioned.NumberOfDecreasesToday };
  });
}

/** Sets the limits of the table and of indexes in one call. `lanes` has both the reads and the writes of each. */
export async function setLimits({ id, region }: Named, lanes: Lane[], onDemand: boolean, abortSignal: AbortSignal) {
  const throughputOf = (index?: string) => {
    const [read, write] = ['read', 'write'].map(
      (access) => lanes.find((lane) => lane.index === index && lane.access === access)?.limit,
    );
    return onDemand
      ? { OnDemandThroughput: { MaxReadRequestUnits: read, MaxWriteRequestUnits: write } }
      : { ProvisionedThroughput: { ReadCapacityUnits: read, WriteCapacityUnits: write } };
  };
  const indexes = [...new Set(lanes.flatMap(({ index }) => index ?? []))];
  const updates = indexes.map((IndexName) => ({ Update: { IndexName, ...throughputOf(IndexName) } }));
  const input: UpdateTableInput = {
    TableName: id,
    ...(lanes.some(({ index }) => !index) && throughputOf()),
    ...(updates.length > 0 && { GlobalSecondaryIndexUpdates: updates }),
  };
  await actor(region).send(new UpdateTableCommand(input), { abortSignal });
}
