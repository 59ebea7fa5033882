import { AsyncLocalStorage } from 'node:async_hooks';
import { createServer } from 'node:http';
import { describe, expect, it } from 'vitest';
import { isAllowed } from '../../faults/chaos.ts';
import { awsError } from '../../support/aws-front.ts';
import { runEngine } from '../../support/engine.ts';
import { listening } from '../../support/looks.ts';
import { skippingClock } from '../../support/shop.ts';
import { ROLE } from './account.ts';
import { amendService, answerAliasMoves, answerHistory } from './answers.ts';
import { minutesAgo } from './harness.ts';

const ERROR = "ERROR TypeError: Cannot read properties of undefined (reading 'price')";

/** The engine, watching one function under two services. Version 1 is good, and every later one is broken. */
async function watchFunction(aws, within) {
  const { name: FunctionName, arn, shop } = await aws.createFunction({ versions: 1 });
  const clock = skippingClock();
  // moto takes no log event from the future.
  clock.skip(-3 * 24 * 60);
  const ago = (minutes) => new Date(clock.now() - minutes * 60_000);
  const published = { 1: ago(900) };
  // By name, as moto lists none for an ARN.
  aws.answer('lambda:ListVersionsByFunction', async () => {
    const { Versions } = await aws.lambda.listVersionsByFunction({ FunctionName });
    return {
      Versions: Versions.filter((one) => published[one.Version]).map((one) => ({
        ...one,
        LastModified: published[one.Version],
      })),
    };
  });
  /** `moves` are as for `answerAliasMoves`, by the engine's clock. */
  const record = (...moves) =>
    answerAliasMoves(
      aws,
      FunctionName,
      moves.map(([minutes, ...to]) => [(Date.now() - ago(minutes)) / 60_000, ...to]),
    );
  const live = async () => (await aws.lambda.getAlias({ FunctionName, Name: 'live' })).FunctionVersion;
  const point = (FunctionVersion, more) =>
    aws.lambda.updateAlias({ FunctionName, Name: 'live', FunctionVersion, ...more });
  const port = await listening(
    createServer(async (_, reply) => reply.writeHead((await live()) === '1' ? 200 : 500).end()),
  );
  const group = await aws.putLogs([[ago(900), 'INFO started']]);

  const watched = {
    endpoints: [{ url: `http://127.0.0.1:${port}/` }],
    logs: [{ group }],
    verify: { passes: 1, every: '1s', within },
  };
  const fix = {
    actions: { back: { type: 'lambda-rollback' } },
    runbook: [{ cause: 'bad-deploy', action: 'back', allowSuspected: true }],
  };
  const services = {
    shop: { ...watched, ...shop, ...fix },
    byArn: { ...watched, runsOn: { lambda: { function: arn, alias: 'live' } } },
  };
  const caller = new AsyncLocalStorage();
  const denied = [];
  const taps = {
    aroundFunction: (name, _event, call) => caller.run(name, call),
    aroundCall(call, send) {
      if (/^(consult-runbook|remediate)$/.test(caller.getStore()) && !isAllowed(caller.getStore(), call))
        denied.push(call);
      return send();
    },
  };
  const run = await runEngine({ services }, { now: clock.now, taps });

  return {
    live,
    point,
    denied,
    record,
    /** Half a day later, releases this code, and gives the incident once that waits or has ended. */
    async release(code, { service = 'shop', canary = false, confidence = 'confirmed' } = {}) {
      clock.skip(12 * 60);
      const Description = `build ${code}`;
      await aws.lambda.updateFunctionConfiguration({ FunctionName, Description, Environment: { Variables: { code } } });
      const { Version } = await aws.lambda.publishVersion({ FunctionName });
      // Errors that begin well after a release only cast suspicion on it.
      published[Version] = ago(confidence === 'confirmed' ? 4 : 12);
      await point(Version);
      if (canary) record([3.5, 1, Version]);
      const logEvents = [3, 2.5, 2, 1.5, 1, 0.1].map((minutes) => ({ timestamp: +ago(minutes), message: ERROR }));
      await aws.logs.putLogEvents({ logGroupName: group, logStreamName: 'app', logEvents });
      const { id } = await run.api.investigate({ service });
      const incident = await run.until(id, ({ status, closed }) => closed || status === 'awaiting-approval');
      expect(incident.diagnosis).toMatchObject({ cause: 'bad-deploy', confidence });
      return incident;
    },
    async decide({ id, proposal }, decision) {
      await run.api.decide(id, { decision, digest: proposal.digest });
      return run.closed(id);
    },
    async undo({ id }) {
      const undo = await run.api.undo(id);
      return run.until(undo.id, ({ status, closed }) => closed || status === 'awaiting-approval');
    },
    /** As if deleted. After a real deletion, moto would use a version's number again. */
    forget: (version) => delete published[version],
  };
}

export function rollbackStoriesSuite(aws) {
  describe('through the engine', () => {
    it('rolls an ECS service back, though CloudFormation finished the bad deployment before the approval', async () => {
      const made = await aws.createEcsService({ images: ['shop:good', 'shop:bad'] });
      const [good, bad] = made.revisions;
      const history = [
        [minutesAgo(900), good, 'SUCCESSFUL', minutesAgo(895)],
        [minutesAgo(4), bad, 'IN_PROGRESS'],
      ];
      answerHistory(aws, made, history);
      amendService(aws, ({ deployments: [primary] }) => ({
        deployments: [
          { ...primary, rolloutState: 'IN_PROGRESS', runningCount: 1 },
          { id: 'ecs-svc/1', status: 'ACTIVE', taskDefinition: good, runningCount: 1 },
        ],
      }));
      async function image() {
        const { taskDefinition } = await made.state();
        return (await aws.ecs.describeTaskDefinition({ taskDefinition })).taskDefinition.containerDefinitions[0].image;
      }
      const port = await listening(
        createServer(async (_, reply) => reply.writeHead((await image()) === 'shop:good' ? 200 : 500).end()),
      );
      const shop = {
        ...made.shop,
        endpoints: [{ url: `http://127.0.0.1:${port}/` }],
        logs: [{ group: await aws.putLogs([3, 2, 1, 0.1].map((minutes) => [minutesAgo(minutes), ERROR])) }],
        actions: { back: { type: 'ecs-rollback', family: made.service, roles: [ROLE] } },
        runbook: [{ cause: 'bad-deploy', action: 'back' }],
        verify: { passes: 1, every: '1s' },
      };
      const run = await runEngine({ services: { shop } });
      const { id, proposal } = await run.proposed((await run.api.investigate({ service: 'shop' })).id);
      expect([proposal.after, proposal.sideEffects.join()]).toEqual([
        `${made.service}:1`,
        expect.stringContaining('a deployment in progress'),
      ]);

      history[1].splice(2, 1, 'SUCCESSFUL', new Date());
      amendService(aws, () => ({}));
      await aws.ecs.deregisterTaskDefinition({ taskDefinition: good });
      await run.api.decide(id, { decision: 'approve', digest: proposal.digest });

      const { status, ending } = await run.closed(id);
      expect([status, await image()], ending.reason).toEqual(['resolved', 'shop:good']);
      expect(aws.inputsOf('ecs:UpdateService')).toMatchObject([{ taskDefinition: expect.stringMatching(/:3$/) }]);
    });

    it.each([
      ['confirmed', (id) => `incident ${id} confirmed that it broke shop`],
      ['suspected', (id) => `its rollback was approved in incident ${id}`],
    ])('never goes back to a %s version that it rolled back, though the reply was lost', async (confidence, why) => {
      const shop = await watchFunction(aws);
      const first = await shop.release('b', { confidence });
      aws.answer('lambda:UpdateAlias', async (input, forward, call) => {
        await forward();
        return awsError(502, 'ServiceException')(input, forward, call);
      });
      expect((await shop.decide(first, 'approve')).status).toBe('resolved');

      const second = await shop.release('c');
      expect(second.proposal.parameters).toMatchObject({ from: '3', to: '1' });
      expect(second.proposal.details).toContain(`Skips version 2: ${why(first.id)}.`);
      expect([(await shop.decide(second, 'approve')).status, await shop.live()]).toEqual(['resolved', '1']);
      expect(shop.denied).toEqual([]);
    });

    it('undoes a rollback that did not help, unless the alias has moved since, and then no longer holds it against the version', async () => {
      const shop = await watchFunction(aws, '1s');
      await shop.decide(await shop.release('b', { confidence: 'suspected' }), 'reject');
      const rollback = await shop.decide(await shop.release('c', { confidence: 'suspected' }), 'approve');
      expect([rollback.status, await shop.live()]).toEqual(['escalated', '2']);

      // Not moved and moved back, which on AWS gives the alias a new revision, and so rules the undo out for good.
      aws.answer('lambda:GetAlias', async (_input, forward) => ({ ...(await forward()), FunctionVersion: '1' }));
      expect(await shop.undo(rollback)).toMatchObject({ status: 'escalated', proposal: null });
      aws.answer('lambda:GetAlias', undefined);
      await shop.decide(await shop.undo(rollback), 'approve');
      expect(await shop.live()).toBe('3');
      expect((await shop.release('d')).proposal.parameters).toMatchObject({ from: '4', to: '3' });
      expect(shop.denied).toEqual([]);
    });

    it('does not undo a rollback that helped', async () => {
      const shop = await watchFunction(aws);
      await expect(shop.undo(await shop.decide(await shop.release('b'), 'approve'))).rejects.toThrow('back helped');
    });

    it("remembers another service's blame after a rollback by hand, and declines when nothing else is left", async () => {
      const shop = await watchFunction(aws);
      await shop.release('b', { service: 'byArn' });
      await shop.point('1');
      const second = await shop.release('c');
      expect(second.proposal.parameters.to).toBe('1');
      await shop.decide(second, 'reject');

      shop.forget('1');
      const { status, ending } = await shop.release('d');
      expect([status, ending.reason]).toEqual([
        'escalated',
        expect.stringMatching(/known to be bad.*Skips version 3: .*Skips version 2: .*broke byArn/),
      ]);
    });

    it.each([
      ['runs the rollback after a canary has finished', 2, 'resolved'],
      ['does not run it after another version has come', 9, 'escalated'],
    ])('%s', async (_title, version, status) => {
      const shop = await watchFunction(aws);
      const incident = await shop.release('b', { canary: true });
      // CloudTrail names the good version beside the canary, and that one must not take the blame.
      expect(incident.proposal?.parameters.to).toBe('1');
      shop.record([0.2, version], [3.5, 1, 2]);
      expect((await shop.decide(incident, 'approve')).status).toBe(status);
    });
  });
}
