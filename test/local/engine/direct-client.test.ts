import {
  DeleteItemCommand,
  ExecuteStatementCommand,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  ScanCommand,
} from '@aws-sdk/client-dynamodb';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { startDatabase } from '../../support/database.ts';

const TableName = 'Control';
const pk = { S: 'rows' };
const absent = { ConditionExpression: 'attribute_not_exists(json)' };
const COMMANDS = {
  put: (Key, json) => new PutItemCommand({ TableName, Item: { ...Key, json } }),
  putIfAbsent: (Key, json) => new PutItemCommand({ TableName, Item: { ...Key, json }, ...absent }),
  insert: ({ sk }, json) =>
    new ExecuteStatementCommand({
      Statement: `INSERT INTO "Control" VALUE {'pk': ?, 'sk': ?, 'json': ?}`,
      Parameters: [pk, sk, json],
    }),
  get: (Key) => new GetItemCommand({ TableName, Key }),
  getWithHalfAKey: () => new GetItemCommand({ TableName, Key: { pk } }),
  delete: (Key) => new DeleteItemCommand({ TableName, Key }),
  query: () =>
    new QueryCommand({
      TableName,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': pk },
      Limit: 2,
      ExclusiveStartKey: undefined,
    }),
  scan: () => new ScanCommand({ TableName }),
};

const outcomeOf = (sent) =>
  sent.then(
    ({ $metadata, ...output }) => output,
    ({ name, message }) => ({ name, message }),
  );

it('gives the results and the errors that the whole SDK gives', async () => {
  const [one, other] = [await startDatabase(), await startDatabase()];
  onTestFinished(() => Promise.all([one.stop(), other.stop()]));
  const step = fc.tuple(
    fc.constantFrom(...Object.values(COMMANDS)),
    fc.constantFrom('a', 'b', 'ñ'),
    fc.string({ unit: 'binary' }),
  );
  const errors = new Set();
  for (const [command, sk, text] of fc.sample(step, { seed: 1, numRuns: 200 })) {
    const send = (client) => outcomeOf(client.send(command({ pk, sk: { S: sk } }, { S: text })));
    const expected = await send(one.client);
    expect(await send(other.direct)).toEqual(expected);
    if (expected.name) errors.add(expected.name);
  }
  expect([...errors].sort()).toEqual([
    'ConditionalCheckFailedException',
    'DuplicateItemException',
    'UnknownOperationException',
    'ValidationException',
  ]);
});
