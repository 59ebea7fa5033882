import { describe, expect, it } from 'vitest';
import { hashOf } from '../../../shared/hash.ts';
import { awsError } from '../../support/aws-front.ts';

export function lambdaActionsSuite(aws) {
  describe('lambda-rollback', () => {
    const ROLLBACK = { type: 'lambda-rollback' };
    const versionOf = async (FunctionName) =>
      (await aws.lambda.getAlias({ FunctionName, Name: 'live' })).FunctionVersion;
    const amendAlias = (fields) =>
      aws.answer('lambda:GetAlias', async (_input, forward) => ({ ...(await forward()), ...fields }));

    it("moves the alias one version back, pinned to the alias's revision", async () => {
      const { name, arn, shop } = await aws.createFunction({ versions: 3, live: 2 });
      const action = aws.action(shop, ROLLBACK);
      const plan = await action.plan();
      expect(plan).toMatchObject({ target: `${arn}:live`, before: 'version 2', parameters: { to: '1' } });
      expect(plan.sideEffects.join()).toContain('migrations stay applied');
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('failed');
      expect([(await action.start(plan)).result, await versionOf(name)]).toEqual(['succeeded', '1']);
      expect(aws.inputsOf('lambda:UpdateAlias').map(({ body }) => body)).toEqual([
        { FunctionVersion: '1', RevisionId: plan.parameters.revision, RoutingConfig: { AdditionalVersionWeights: {} } },
      ]);
      expect((await action.poll(plan)).result).toBe('succeeded');
      expect((await action.plan()).declined).toContain('no version before 1');
    });

    it('pages through versions and compares them as numbers', async () => {
      const { shop } = await aws.createFunction({ versions: 1 });
      amendAlias({ FunctionVersion: '101' });
      const page = (...versions) => versions.map((Version) => ({ Version }));
      aws.answer('lambda:ListVersionsByFunction', ({ Marker }) =>
        Marker ? { Versions: page('100', '101') } : { Versions: page('$LATEST', '9', '99'), NextMarker: 'more' },
      );
      expect((await aws.action(shop, ROLLBACK).plan()).parameters.to).toBe('100');
    });

    it('ends a canary by keeping the version that it began from', async () => {
      const { shop } = await aws.createFunction({ versions: 3, live: 2 });
      amendAlias({ RoutingConfig: { AdditionalVersionWeights: { 3: 0.1 } } });
      const plan = await aws.action(shop, ROLLBACK).plan();
      expect(plan).toMatchObject({ before: 'version 2, with 10% of calls on version 3', parameters: { to: '2' } });
    });

    it('leaves alone an alias that changed after the proposal, even at the last moment', async () => {
      const { name, shop } = await aws.createFunction({ versions: 3, live: 2 });
      const action = aws.action(shop, ROLLBACK);
      const plan = await action.plan();
      aws.answer('lambda:UpdateAlias', awsError(412, 'PreconditionFailedException'));
      expect((await action.start(plan)).result).toBe('refused');
      await aws.lambda.updateAlias({ FunctionName: name, Name: 'live', FunctionVersion: '3' });
      expect(await action.start(plan)).toMatchObject({
        result: 'refused',
        detail: expect.stringContaining('now: version 3'),
      });
      expect(aws.inputsOf('lambda:UpdateAlias')).toHaveLength(1);
    });
  });

  describe('lambda-invoke', () => {
    it("sends the configured payload, or else the incident, and reports the function's reply", async () => {
      const { name, arn } = await aws.createFunction({ versions: 1 });
      aws.answer('lambda:InvokeFunction', ({ body }) => ({ got: body }));
      const flush = aws.action(
        {},
        { type: 'lambda-invoke', function: `${name}:live`, payload: { cache: 'all' }, description: 'flush' },
      );
      const plan = await flush.plan();
      expect([plan.summary, plan.details]).toEqual([
        `Invoke the Lambda function ${name}:live: flush`,
        ['Payload: {"cache":"all"}'],
      ]);
      expect(await flush.start(plan)).toEqual({
        result: 'succeeded',
        detail: `${name}:live returned {"got":{"cache":"all"}}`,
      });
      const bare = aws.action({}, { type: 'lambda-invoke', function: arn });
      expect((await bare.start(await bare.plan())).detail).toContain('{"incident":"inc-1","service":"shop"}');
    });

    it('fails when the function throws, though Lambda answers 200', async () => {
      const action = aws.action({}, { type: 'lambda-invoke', function: (await aws.createFunction()).name });
      aws.answer('lambda:InvokeFunction', () =>
        Response.json({ errorMessage: 'boom' }, { headers: { 'x-amz-function-error': 'Unhandled' } }),
      );
      expect(await action.start(await action.plan())).toMatchObject({
        result: 'failed',
        detail: expect.stringContaining('boom'),
      });
    });

    it('keeps no hash of the payload, but still goes by the one in a plan of version 0.1', async () => {
      const action = aws.action(
        {},
        { type: 'lambda-invoke', function: (await aws.createFunction()).name, payload: 'a' },
      );
      aws.answer('lambda:InvokeFunction', () => ({}));
      const plan = await action.plan();
      expect(Object.keys(plan.parameters)).toEqual(['code', 'timeoutSeconds']);
      const approved = (payload) => ({
        ...plan,
        parameters: { ...plan.parameters, input: hashOf(JSON.stringify(payload)).slice(0, 16) },
      });
      expect((await action.start(approved('b'))).result).toBe('refused');
      expect((await action.start(approved('a'))).result).toBe('succeeded');
    });

    it('refuses code that changed after the proposal', async () => {
      const action = aws.action({}, { type: 'lambda-invoke', function: (await aws.createFunction()).name });
      const plan = await action.plan();
      aws.answer('lambda:GetFunctionConfiguration', async (_input, forward) => ({
        ...(await forward()),
        CodeSha256: 'other',
      }));
      expect([(await action.start(plan)).result, aws.inputsOf('lambda:InvokeFunction')]).toEqual(['refused', []]);
    });

    it("waits out the function's timeout when the reply is lost, and never calls again", async () => {
      const action = aws.action({}, { type: 'lambda-invoke', function: (await aws.createFunction()).name });
      const plan = await action.plan();
      aws.answer('lambda:InvokeFunction', awsError(502, 'ServiceException'));
      await expect(action.start(plan)).rejects.toThrow('ServiceException');
      expect((await action.poll(plan)).result).toBe('running');
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('unknown');
      expect(aws.inputsOf('lambda:InvokeFunction')).toHaveLength(1);
    });
  });
}
