import { describe, expect, it } from 'vitest';
import { awsError } from '../../support/aws-front.ts';
import { ran, runUndo, undoContract } from './undo-suite.ts';

export function lambdaUndoSuite(aws) {
  describe('undoing lambda-rollback', () => {
    async function stage() {
      const { name, shop } = await aws.createFunction({ versions: 3 });
      const alias = { FunctionName: name, Name: 'live' };
      return {
        action: aws.action(shop, { type: 'lambda-rollback' }),
        update: (change) => aws.lambda.updateAlias({ ...alias, ...change }),
        state: async () => (await aws.lambda.getAlias(alias)).FunctionVersion,
      };
    }
    const canary = (weight) => ({ FunctionVersion: '2', RoutingConfig: { AdditionalVersionWeights: { 3: weight } } });

    undoContract(aws, stage, {
      'It is now: version 1': ({ update }) => update({ FunctionVersion: '1' }),
      'with 20% of calls on version 3': ({ update }) => update(canary(0.2)),
      // moto keeps an alias's revision through an update.
      'updated again': () =>
        aws.answer('lambda:GetAlias', async (_input, forward) => ({ ...(await forward()), RevisionId: 'newer' })),
      'Version 3 of': () => aws.answer('lambda:ListVersionsByFunction', () => ({ Versions: [{ Version: '2' }] })),
    });

    it('restores the exact weights that a canary had reached at the start, or declines if they are lost', async () => {
      const { action, update } = await stage();
      await update(canary(0.1));
      const { undo, blind } = await ran(action, { meanwhile: () => update(canary(0.125)) });
      expect((await blind.plan()).declined).toContain('not recorded');
      expect((await undo.plan()).after).toBe('version 2, with 12.5% of calls on version 3');
      expect((await runUndo(undo)).result).toBe('succeeded');
      expect(aws.inputsOf('lambda:UpdateAlias').at(-1).body).toMatchObject(canary(0.125));
    });

    it('lets Lambda refuse a change that comes between its last look and its call', async () => {
      const { undo } = await ran((await stage()).action);
      const plan = await undo.plan();
      aws.answer('lambda:UpdateAlias', awsError(412, 'PreconditionFailedException'));
      expect((await undo.start(plan)).result).toBe('refused');
      expect(aws.inputsOf('lambda:UpdateAlias').at(-1).body.RevisionId).toBe(plan.parameters.revision);
    });
  });
}
