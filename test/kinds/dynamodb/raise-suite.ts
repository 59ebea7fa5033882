import { expect, it } from 'vitest';
import { createRedactor } from '../../../shared/redaction/redactor.ts';
import { awsError } from '../../support/aws-front.ts';
import { CAPACITY, investigate, RAISE } from './looks.ts';

const UPDATE = 'dynamodb:UpdateTable';
const REGISTER = 'application-autoscaling:RegisterScalableTarget';
const LATER = { minutesLater: 2 };

export function raiseSuite(aws, create) {
  /** Each load uses its 10 units a second, and wants 40. */
  async function proposed(table, loads = [{}], config = {}) {
    for (const load of loads) await table.traffic({ used: 10, throttled: 30, reason: CAPACITY, ...load });
    const action = aws.action(table.shop, { ...RAISE, ...config });
    const plan = await action.plan((await investigate(aws, table)).evidence);
    return { action, plan: createRedactor().value(plan) };
  }
  const bounds = () => aws.inputsOf(REGISTER).map(({ MinCapacity, MaxCapacity }) => [MinCapacity, MaxCapacity]);

  it('covers the demand, whatever the metrics do meanwhile, and follows the table to ACTIVE', async () => {
    const table = await create();
    const { action, plan } = await proposed(table);
    expect(plan).toMatchObject({
      target: table.arn,
      before: 'writes of the table: 10 units',
      after: 'writes of the table: 60 units',
    });
    expect(plan.sideEffects.join()).toMatch(/costs money.*rationed/);
    await table.traffic({ used: 10, throttled: 90, reason: CAPACITY, minutes: [0] });
    await table.provision(25, 10);
    const { handle } = await action.start(plan);
    expect(aws.inputsOf(UPDATE)).toEqual([
      { TableName: table.name, ProvisionedThroughput: { ReadCapacityUnits: 25, WriteCapacityUnits: 60 } },
    ]);
    table.amend({ TableStatus: 'UPDATING' });
    expect((await action.poll(plan, { handle, ...LATER })).result).toBe('running');
    table.amend({ TableStatus: 'ACTIVE' });
    expect((await action.poll(plan, LATER)).result).toBe('succeeded');
  });

  it('raises a table and an index in one call, and warns of the index that is next', async () => {
    const table = await create({ indexes: ['by-day', 'by-user'] });
    const { action, plan } = await proposed(table, [{}, { index: 'by-day', access: 'Read' }, { index: 'by-day' }]);
    expect(plan.details.filter((line) => line.includes('next'))).toEqual([expect.stringContaining('by-user')]);
    await action.start(plan);
    const ProvisionedThroughput = { ReadCapacityUnits: 60, WriteCapacityUnits: 60 };
    expect(aws.inputsOf(UPDATE)).toMatchObject([
      { GlobalSecondaryIndexUpdates: [{ Update: { IndexName: 'by-day', ProvisionedThroughput } }] },
    ]);
    table.amend({ IndexStatus: 'UPDATING' }, 'by-day');
    expect((await action.poll(plan, LATER)).result).toBe('running');
    table.amend({ IndexStatus: 'ACTIVE' }, 'by-day');
    expect((await action.poll(plan)).result).toBe('succeeded');
  });

  it('raises an on-demand cap, and sets none where there was none', async () => {
    const table = await create({ onDemand: true, cap: 10 });
    const { action, plan } = await proposed(table, [{ reason: 'MaxOnDemandThroughput' }]);
    await action.start(plan);
    expect(aws.inputsOf(UPDATE)).toEqual([{ TableName: table.name, OnDemandThroughput: { MaxWriteRequestUnits: 60 } }]);
    expect((await action.poll(plan)).result).toBe('succeeded');
  });

  it.each([
    ['at its maximum', 10, 200, [60, 120]],
    ['near the limit', 10, 70, [60, 70]],
    ['with a maximum above the limit', 500, 200, [60, 500]],
  ])('raises the bounds of auto scaling %s, though it has moved since', async (_where, scalingMax, max, expected) => {
    const table = await create();
    await table.scale(5, scalingMax);
    const { action, plan } = await proposed(table, [{}], { max });
    await table.provision(10, 9);
    table.amend({ TableStatus: 'UPDATING' });
    await action.start(plan);
    expect([bounds(), aws.inputsOf(UPDATE)]).toEqual([[expected], []]);
    table.amend({ TableStatus: 'ACTIVE' });
    expect((await action.poll(plan)).result).toBe('running');
    expect(await action.poll(plan, LATER)).toMatchObject({
      result: 'succeeded',
      detail: expect.stringContaining('yet to follow'),
    });
    await table.provision(10, 60);
    expect((await action.poll(plan)).result).toBe('succeeded');
  });

  it('stops at the limit, and says that this is not enough', async () => {
    const { plan } = await proposed(await create(), [{}], { max: 25 });
    expect([plan.after, plan.details[0]]).toEqual([
      expect.stringContaining('25 units'),
      expect.stringContaining('will go on'),
    ]);
  });

  it.each([
    ['configured limit of 10', [{}], { max: 10 }],
    ['hot key', [{ reason: 'KeyRangeThroughput' }], {}],
    ['not seen to be short', [], {}],
  ])('declines: %s', async (words, loads, config) => {
    expect((await proposed(await create(), loads, config)).plan.declined).toContain(words);
  });

  it.each([
    ['has changed', (table) => table.provision(10, 20)],
    ['is already 90', (table) => table.provision(10, 90)],
    ['has changed', (table) => table.scale(5, 100)],
    ['UPDATING', (table) => table.amend({ TableStatus: 'UPDATING' })],
    ['does not exist', (table) => table.remove()],
  ])('changes nothing where the table %s since the proposal', async (words, change) => {
    const table = await create();
    const { action, plan } = await proposed(table);
    await change(table);
    expect(await action.start(plan)).toEqual({ result: 'refused', detail: expect.stringContaining(words) });
    expect([aws.inputsOf(UPDATE), bounds()]).toEqual([[], []]);
  });

  it('keeps to a limit that was lowered after the proposal', async () => {
    const table = await create();
    const { plan } = await proposed(table);
    expect((await aws.action(table.shop, { ...RAISE, max: 30 }).start(plan)).result).toBe('refused');
  });

  it('makes its call once, and finds that it did not land', async () => {
    const { action, plan } = await proposed(await create());
    aws.answer(UPDATE, awsError(500, 'InternalServerError'));
    await expect(action.start(plan)).rejects.toThrow();
    expect([aws.inputsOf(UPDATE).length, (await action.poll(plan)).result]).toEqual([1, 'running']);
    expect(await action.poll(plan, LATER)).toEqual({
      result: 'failed',
      detail: expect.stringContaining('did not land'),
    });
  });

  it('says what it has changed, where a later call is turned down', async () => {
    const table = await create();
    await table.scale(5, 10, { access: 'Read' });
    const { action, plan } = await proposed(table, [{}, { access: 'Read' }]);
    aws.answer(REGISTER, awsError(400, 'ValidationException'));
    const detail = expect.stringMatching(
      /raised the provisioned capacity for writes.*turned down the auto scaling bounds/,
    );
    expect(await action.start(plan)).toMatchObject({ result: 'failed', detail });
  });
}
