import { ApplicationAutoScaling } from '@aws-sdk/client-application-auto-scaling';
import { DynamoDB } from '@aws-sdk/client-dynamodb';

const tableArn = ({ TableName }) => [TableName.startsWith('arn:') ? TableName : `table/${TableName}`];

/** For `useAws`. Auto scaling also checks that its caller could do its work. */
export const DYNAMODB_RESOURCES = {
  'dynamodb:DescribeTable': tableArn,
  'dynamodb:UpdateTable': tableArn,
  'application-autoscaling:RegisterScalableTarget': ({ ResourceId, ServiceNamespace }) => [
    {
      action: 'application-autoscaling:RegisterScalableTarget',
      resource: 'arn:aws:application-autoscaling:us-east-1:123456789012:scalable-target/0d26c1',
      context: { 'application-autoscaling:service-namespace': ServiceNamespace },
    },
    ...['DescribeAlarms', 'PutMetricAlarm', 'DeleteAlarms'].map((call) => ({
      action: `cloudwatch:${call}`,
      resource: `arn:aws:cloudwatch:us-east-1:123456789012:alarm:TargetTracking-${ResourceId}-AlarmHigh-1f0c`,
    })),
  ],
};

/**
 * A table with global `indexes`, each provisioned with `units`, or `onDemand` with an optional `cap` on its writes.
 * Call it within a test: the front forgets its answers between tests, and holds those of one table at a time.
 */
export async function createTable(aws, endpoint, { indexes = [], units = 10, onDemand = false, cap } = {}) {
  const [dynamoDb, autoScaling] = [new DynamoDB({ endpoint }), new ApplicationAutoScaling({ endpoint })];
  const name = aws.fresh('orders');
  const KeySchema = [{ AttributeName: 'id', KeyType: 'HASH' }];
  const throughput = onDemand ? {} : { ProvisionedThroughput: { ReadCapacityUnits: units, WriteCapacityUnits: units } };
  const global = indexes.map((IndexName) => ({
    IndexName,
    KeySchema,
    Projection: { ProjectionType: 'ALL' },
    ...throughput,
  }));
  const { TableDescription } = await dynamoDb.createTable({
    TableName: name,
    KeySchema,
    AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    BillingMode: onDemand ? 'PAY_PER_REQUEST' : 'PROVISIONED',
    GlobalSecondaryIndexes: global.length > 0 ? global : undefined,
    ...throughput,
  });

  // moto is always ACTIVE, drops on-demand caps, and has no scaling activities.
  const amends = { table: cap ? { OnDemandThroughput: { MaxReadRequestUnits: -1, MaxWriteRequestUnits: cap } } : {} };
  const amend = (fields, index = 'table') => Object.assign(amends, { [index]: { ...amends[index], ...fields } });
  aws.answer('dynamodb:DescribeTable', async (_input, forward) => {
    const reply = await forward();
    if (!reply.Table) return Response.json(reply, { status: 400 });
    const GlobalSecondaryIndexes = reply.Table.GlobalSecondaryIndexes?.map((one) => ({
      ...one,
      ...amends[one.IndexName],
    }));
    return { Table: { ...reply.Table, GlobalSecondaryIndexes, ...amends.table } };
  });
  if (onDemand) aws.answer('dynamodb:UpdateTable', ({ OnDemandThroughput }) => amend({ OnDemandThroughput }) && {});
  aws.answer('application-autoscaling:DescribeScalingActivities', () => ({ ScalingActivities: [] }));

  const createdIn = Math.floor(Date.now() / 60_000);
  const minute = (ago) => new Date((createdIn - ago) * 60_000 + 1000);
  const put = (metric, more, minutes, value) =>
    aws.putMetric(
      'AWS/DynamoDB',
      metric,
      { TableName: name, ...more },
      minutes.map((ago) => [minute(ago), value]),
    );

  return {
    name,
    arn: TableDescription.TableArn,
    shop: { dependencies: { orders: { type: 'dynamodb', table: name } } },
    /** Lays fields over the description of the table, or of an index. */
    amend,
    put,
    /** Just inside the minute that began so many whole minutes before the table was made. */
    minute,
    /** The reads and the writes of the table, and of each index. */
    async capacities() {
      const { Table } = await dynamoDb.describeTable({ TableName: name });
      return [Table, ...(Table.GlobalSecondaryIndexes ?? [])].map(({ ProvisionedThroughput: units }) => [
        units.ReadCapacityUnits,
        units.WriteCapacityUnits,
      ]);
    },
    async bounds() {
      const { ScalableTargets } = await autoScaling.describeScalableTargets({
        ServiceNamespace: 'dynamodb',
        ResourceIds: [`table/${name}`],
      });
      return ScalableTargets.map(({ MinCapacity, MaxCapacity }) => [MinCapacity, MaxCapacity]);
    },
    remove: () => dynamoDb.deleteTable({ TableName: name }),
    provision: (ReadCapacityUnits, WriteCapacityUnits) =>
      dynamoDb.updateTable({ TableName: name, ProvisionedThroughput: { ReadCapacityUnits, WriteCapacityUnits } }),

    /** `used` and `throttled` are for each second. `reason` is as in the metric's name; with none, only the total is put. */
    async traffic({ access = 'Write', index, used, throttled = 0, reason, minutes = [3, 2, 1] }) {
      const more = index ? { GlobalSecondaryIndexName: index } : {};
      await put(`Consumed${access}CapacityUnits`, more, minutes, used * 60);
      for (const why of throttled ? new Set(['', reason ?? '']) : []) {
        await put(`${access}${why}ThrottleEvents`, more, minutes, throttled * 60);
      }
    },

    scale: (MinCapacity, MaxCapacity, { access = 'Write', index, ...more } = {}) =>
      autoScaling.registerScalableTarget({
        ServiceNamespace: 'dynamodb',
        ResourceId: index ? `table/${name}/index/${index}` : `table/${name}`,
        ScalableDimension: `dynamodb:${index ? 'index' : 'table'}:${access}CapacityUnits`,
        MinCapacity,
        MaxCapacity,
        ...more,
      }),
  };
}
