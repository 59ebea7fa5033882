import { describe, expect, it } from 'vitest';
import { minutesAgo } from '../../functions/aws/harness.ts';
import { ran, runUndo, undoContract } from '../../functions/aws/undo-suite.ts';
import { awsError } from '../../support/aws-front.ts';
import { CAPACITY, investigate, RAISE } from './looks.ts';

const UPDATE = 'dynamodb:UpdateTable';
const REGISTER = 'application-autoscaling:RegisterScalableTarget';

export function undoSuite(aws, create) {
  /** Each load uses its 10 units a second, and wants 40. */
  async function short(table, loads = [{}]) {
    for (const load of loads) await table.traffic({ used: 10, throttled: 30, reason: CAPACITY, ...load });
    return { table, action: aws.action(table.shop, RAISE), evidence: (await investigate(aws, table)).evidence };
  }
  const raised = async (table, loads) => {
    const staged = await short(table, loads);
    return ran(staged.action, staged);
  };

  describe('provisioned capacity', () => {
    async function stage() {
      const table = await create({ indexes: ['by-day'] });
      return { ...(await short(table, [{}, { index: 'by-day', access: 'Read' }])), state: table.capacities };
    }
    undoContract(aws, stage, {
      'writes of the table at 90 units': ({ table }) => table.provision(10, 90),
      'auto scaling bounds for writes of the table at 60 to 100': ({ table }) => table.scale(60, 100),
      UPDATING: ({ table }) => table.amend({ IndexStatus: 'UPDATING' }, 'by-day'),
    });
  });

  describe('the bounds of auto scaling', () => {
    async function stage() {
      const table = await create();
      await table.scale(5, 10);
      return { ...(await short(table)), state: table.bounds };
    }
    undoContract(aws, stage, { 'at 60 to 500 units': ({ table }) => table.scale(60, 500) });
  });

  it('puts an on-demand cap back, and sets none where there was none', async () => {
    const table = await create({ onDemand: true, cap: 10 });
    const { undo } = await raised(table, [{ reason: 'MaxOnDemandThroughput' }]);
    expect((await runUndo(undo)).result).toBe('succeeded');
    expect(aws.inputsOf(UPDATE).at(-1).OnDemandThroughput).toEqual({ MaxWriteRequestUnits: 10 });
  });

  it('keeps the reads that someone has raised, where it raised only the writes', async () => {
    const table = await create();
    const { undo } = await raised(table);
    await table.provision(25, 60);
    await runUndo(undo);
    expect(await table.capacities()).toEqual([[25, 10]]);
  });

  it.each(['undo', 'blind'])('lowers only what was raised, where the action failed half way (%s)', async (which) => {
    const table = await create();
    await table.scale(5, 10, { access: 'Read' });
    aws.answer(REGISTER, awsError(400, 'ValidationException'));
    const run = await raised(table, [{}, { access: 'Read' }]);
    expect([run.started.result, (await runUndo(run[which])).result]).toEqual(['failed', 'succeeded']);
    expect([await table.capacities(), aws.inputsOf(REGISTER).length]).toEqual([[[10, 10]], 1]);
  });

  it.each([
    [3, 5, undefined],
    [4, 5, expect.stringMatching(/4 times today.*Ask again after \d\d:\d\d/)],
    [4, 61, undefined],
  ])('minds the ration after %i decreases, the last %i minutes ago', async (NumberOfDecreasesToday, ago, declined) => {
    const table = await create();
    const { undo } = await raised(table);
    const units = { ReadCapacityUnits: 10, WriteCapacityUnits: 60 };
    table.amend({
      ProvisionedThroughput: { ...units, NumberOfDecreasesToday, LastDecreaseDateTime: minutesAgo(ago) / 1000 },
    });
    expect((await undo.plan()).declined).toEqual(declined);
  });
}
