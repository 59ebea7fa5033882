import { describe, expect, it } from 'vitest';
import { minutesAgo } from '../../functions/aws/harness.ts';
import { undoContract } from '../../functions/aws/undo-suite.ts';
import { runEngine } from '../../support/engine.ts';
import { investigate, worker } from './desk.ts';

const ENABLE = { type: 'sqs-enable-consumer', dependency: 'jobs' };
const RAISE = { type: 'sqs-raise-concurrency', dependency: 'jobs', max: 50 };

export function mappingSuite(aws) {
  const updates = () => aws.inputsOf('lambda:UpdateEventSourceMapping');

  describe("a queue that another of the service's functions reads", () => {
    async function behindAnApi() {
      const made = await worker(aws, { maximumConcurrency: 5 });
      const api = await aws.createFunction();
      made.metrics.set('AWS/Lambda', { FunctionName: api.name }, { ConcurrentExecutions: 1 });
      return { ...made, shop: { ...made.shop, ...api.shop } };
    }

    it("is not judged by the service's own concurrency", async () => {
      const { queues, jobs, name, shop } = await behindAnApi();
      Object.assign(jobs, { depth: 900, inFlight: 5 });
      queues.flow(jobs, { sent: 200, received: 100, age: 540 }, minutesAgo(9));
      const { cause, withheld } = await investigate(shop, { fix: { ...RAISE, function: name } });
      expect([cause, withheld]).toEqual(['queue-backlog', undefined]);
    });

    it('has that function named as failing, under an alarm on it', async () => {
      const { queues, jobs, name, shop } = await behindAnApi();
      queues.flow(jobs, { sent: 100, received: 200, deleted: 10 }, minutesAgo(9));
      const { verdict } = await investigate(shop, { alarm: { FunctionName: name } });
      expect(verdict).toBe(`application-error ${name} confirmed`);
      expect((await investigate(shop)).subject).not.toBe(name);
    });
  });

  describe('sqs-enable-consumer', () => {
    async function disabled() {
      const made = await worker(aws, { enabled: false });
      made.jobs.depth = 900;
      made.queues.flow(made.jobs, { sent: 100, received: 0, age: 540 }, minutesAgo(9));
      return { ...made, action: aws.action(made.shop, ENABLE) };
    }

    it('enables the mapping, after saying that a person may have meant it', async () => {
      const { id, shop, action } = await disabled();
      const { verdict, summary, evidence, withheld } = await investigate(shop, { fix: ENABLE });
      expect([verdict, withheld]).toEqual(['consumer-stopped jobs confirmed', undefined]);
      expect(summary).toContain('by a person or a deployment');
      const plan = await action.plan(evidence);
      expect(plan.sideEffects[0]).toContain('on purpose');
      expect(await action.poll(plan, { minutesLater: 1 })).toMatchObject({ result: 'failed' });
      await action.start(plan);
      expect(updates()).toMatchObject([{ uuid: id, body: { Enabled: true } }]);
      expect(await action.poll(plan, { minutesLater: 1 })).toMatchObject({ result: 'succeeded' });
      expect(await action.start(plan)).toMatchObject({
        result: 'refused',
        detail: expect.stringContaining('is Enabled'),
      });
    });

    it('names who disabled it, from CloudTrail', async () => {
      const { id, jobs, shop, action } = await disabled();
      const call = (Username, minutes, eventSourceArn) => ({
        ...{ Username, EventTime: minutesAgo(minutes) / 1000 },
        ...{ EventSource: 'lambda.amazonaws.com', EventName: 'UpdateEventSourceMapping20150331' },
        CloudTrailEvent: JSON.stringify({
          requestParameters: { uUID: id, enabled: false },
          responseElements: { eventSourceArn },
        }),
      });
      aws.answer('cloudtrail:LookupEvents', () => ({
        Events: [call('lee', 7, `${jobs.arn}-2`), call('dana', 9, jobs.arn)],
      }));
      const { summary, evidence } = await investigate(shop);
      expect(summary).toMatch(/was disabled at .* UTC by dana\./);
      expect((await action.plan(evidence)).details[0]).toContain('by dana');
    });

    it("enables another function's mapping where the action names that function", async () => {
      const { id, name, shop } = await disabled();
      const action = aws.action({ ...shop, ...(await aws.createFunction()).shop }, { ...ENABLE, function: name });
      await action.start(await action.plan());
      expect(updates()).toMatchObject([{ uuid: id, body: { Enabled: true } }]);
    });

    it("leaves alone another function's mapping, and one that another has taken over from", async () => {
      const { queues, jobs, name, shop, action } = await disabled();
      const other = await aws.createFunction();
      expect((await aws.action({ ...shop, ...other.shop }, ENABLE).plan()).declined).toContain(
        `It is mapped to ${name}`,
      );
      await queues.map(jobs, other.name);
      expect((await action.plan()).declined).toContain('may have taken over');
    });
  });

  function stageOf(config, settings) {
    return async () => {
      const made = await worker(aws, settings);
      return { ...made, action: aws.action(made.shop, config), state: () => made.queues.settingsOf(made.id) };
    };
  }

  describe('undoing sqs-enable-consumer', () =>
    undoContract(aws, stageOf(ENABLE, { enabled: false }), {
      'someone has changed': ({ queues, id }) => queues.disable(id),
      'It is now: Updating': ({ queues, id }) => queues.amend(id, { State: 'Updating' }),
      'It invoked': ({ queues, id, name }) =>
        queues.amend(id, { FunctionArn: `arn:aws:lambda:us-east-1:123456789012:function:${name}:7` }),
    }));

  describe('undoing sqs-raise-concurrency', () =>
    undoContract(aws, stageOf(RAISE, { maximumConcurrency: 5 }), {
      'It is now: at most 80': ({ queues, id }) => queues.amend(id, { ScalingConfig: { MaximumConcurrency: 80 } }),
      'It is now: no maximum': ({ queues, id }) => queues.amend(id, { ScalingConfig: {} }),
      'It is now Disabled': ({ queues, id }) => queues.disable(id),
    }));

  describe('sqs-raise-concurrency', () => {
    async function capped() {
      const made = await worker(aws, { maximumConcurrency: 5 });
      Object.assign(made.jobs, { depth: 9000, inFlight: 50 });
      made.queues.flow(made.jobs, { sent: 900, received: 300, age: 700 });
      const runs = (ConcurrentExecutions) =>
        made.metrics.set('AWS/Lambda', { FunctionName: made.name }, { ConcurrentExecutions });
      runs(5);
      return { ...made, runs, action: aws.action(made.shop, RAISE) };
    }
    const reserve = (ReservedConcurrentExecutions) =>
      aws.answer('lambda:GetFunctionConcurrency', () => ({ ReservedConcurrentExecutions }));

    it('raises the maximum to its limit, and waits for the mapping to take it', async () => {
      const { queues, jobs, id, shop, action } = await capped();
      expect(await investigate(shop, { fix: RAISE })).toMatchObject({ cause: 'queue-backlog', withheld: undefined });
      const plan = await action.plan();
      jobs.depth += 1000;
      await action.start(plan);
      expect(updates().map(({ body }) => body)).toEqual([{ ScalingConfig: { MaximumConcurrency: 50 } }]);
      queues.amend(id, { State: 'Updating' });
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('running');
      queues.amend(id, { State: 'Enabled' });
      expect((await action.poll(plan)).result).toBe('succeeded');
      expect((await action.plan()).declined).toContain('is 50 already');
    });

    it("stays within the reserved concurrency that the function's other mappings leave", async () => {
      const { queues, name, action } = await capped();
      reserve(20);
      expect((await action.plan()).parameters.to).toBe(20);
      await queues.map(await queues.create(), name, { maximumConcurrency: 8 });
      expect((await action.plan()).parameters.to).toBe(12);
      reserve(13);
      expect((await action.plan()).declined).toContain('Raise that first');
    });

    it.for([
      ['resolved', 3000, 'the checks then passed'],
      ['escalated', 200, 'and at that pace needs 3 h more'],
    ])('ends %s when the backlog then falls by %i every four minutes', async ([status, fall, says]) => {
      const { jobs, shop } = await capped();
      let ahead = 0;
      aws.answer('sqs:GetQueueUrl', (input, forward) => {
        if (updates().length > 0 && input.QueueName === jobs.name) {
          jobs.depth = Math.max(jobs.depth - fall, 0);
          jobs.inFlight = Math.min(jobs.depth, 50);
          ahead += 4 * 60_000;
        }
        return forward();
      });
      const fixed = { actions: { widen: RAISE }, runbook: [{ cause: 'queue-backlog', action: 'widen' }] };
      const run = await runEngine(
        { services: { shop: { ...shop, ...fixed } } },
        { now: () => new Date(Date.now() + ahead) },
      );
      const { id, proposal } = await run.proposed((await run.api.investigate({ service: 'shop' })).id);
      await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
      const ended = await run.closed(id);
      expect([ended.status, ended.ending.reason]).toEqual([status, expect.stringContaining(says)]);
    });

    it.for([
      ['at most 2 of the 5', ({ runs }) => runs(2)],
      ['has no maximum', ({ queues, id }) => queues.amend(id, { ScalingConfig: {} })],
      ['consumers are failing', ({ queues, jobs }) => queues.flow(jobs, { sent: 900, deleted: 9, age: 700 })],
    ])('is withheld, saying "%s"', async ([reason, change]) => {
      const made = await capped();
      change(made);
      expect((await investigate(made.shop, { fix: RAISE })).withheld).toContain(reason);
    });
  });
}
