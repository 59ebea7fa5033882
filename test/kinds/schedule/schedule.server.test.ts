import { describe, expect, it } from 'vitest';
import { view } from '../../../kinds/schedule/view.ts';
import { seconds } from '../../functions/aws/answers.ts';
import { minutesAgo, useAws } from '../../functions/aws/harness.ts';
import { undoContract } from '../../functions/aws/undo-suite.ts';
import { awsError } from '../../support/aws-front.ts';
import { runEngine } from '../../support/engine.ts';
import { describeOnMoto } from '../../support/moto.ts';
import { addFunction, worldOn } from '../lambda/stage.ts';
import { addRule, addSchedule, SCHEDULE_RESOURCES, silenceOf } from './stage.ts';

describeOnMoto('schedules', (moto) => {
  const aws = useAws(moto, SCHEDULE_RESOURCES);

  async function stageOf(add, settings) {
    const world = worldOn(aws);
    const fn = await addFunction(world, {});
    const job = await add(world, moto.url, fn, settings);
    const shop = { ...fn.shop, ...job.shop };
    const investigate = (alarm = silenceOf(fn)) => world.investigate(shop, { alarm });
    return { world, fn, job, shop, investigate, look: (context) => aws.look('schedule', shop, context) };
  }

  describe.each([
    ['a rule', addRule],
    ['a schedule', addSchedule],
  ])('%s', (_form, add) => {
    const stage = (settings) => stageOf(add, settings);

    it.each([undefined, 'rate(1 hour)'])('that ran on time passes, and keeps no input (%s)', async (expression) => {
      const { investigate } = await stage({ expression });
      const found = await investigate(false);
      const { ok, data } = found.evidence.find(({ id }) => id === 'schedule');
      expect([found.cause, ok, view.schedule(data).facts.Verdict]).toEqual(['no-fault', true, 'Ran']);
      expect(JSON.stringify(found)).not.toContain('vermilion');
    });

    it.each([
      ['disable', /is disabled/],
      ['remove', /does not exist/],
      ['failToInvoke', /fired, but could not invoke function-\d+/],
      ['skipRun', /is enabled, but nothing shows the run that was due at .*the last run was at/],
      ['loseRun', /nothing shows the run/],
    ])('is job-missed after %s', async (fault, words) => {
      const { job, investigate } = await stage();
      await job[fault]();
      const { verdict, summary } = await investigate();
      expect([verdict, summary]).toEqual(['job-missed shop confirmed', expect.stringMatching(words)]);
    });

    it("whose run failed has the function's error", async () => {
      const { job, investigate } = await stage();
      job.failRun();
      const { verdict, ruledOut } = await investigate({});
      expect([verdict, ruledOut.map(({ cause }) => cause)]).toEqual([
        'application-error shop confirmed',
        ['job-missed'],
      ]);
    });

    it.each([
      ['was due a moment ago', 3, 'skipRun', true],
      ['may still be running', 9, 'loseRun', undefined],
    ])('has not missed a run that %s', async (_story, lastDue, fault, ok) => {
      const { job, look } = await stage({ lastDue });
      job[fault]();
      expect((await look()).ok).toBe(ok);
    });

    it('has a gap, and no verdict, where its metrics may not be read', async () => {
      const { job, look } = await stage();
      job.skipRun();
      aws.answer('cloudwatch:GetMetricData', awsError(403, 'AccessDenied'));
      expect(await look()).toMatchObject({ ok: undefined, partial: expect.stringContaining('AccessDenied') });
    });
  });

  it.each([
    ['made after its time', { LastModificationDate: seconds(minutesAgo(10)) }, 'not-due'],
    ['that starts later', { StartDate: seconds(minutesAgo(-60)) }, 'not-due'],
    [
      'still within its flexible window',
      { FlexibleTimeWindow: { Mode: 'FLEXIBLE', MaximumWindowInMinutes: 45 } },
      'ran',
    ],
    ['that has ended', { EndDate: seconds(minutesAgo(50)) }, 'ended'],
  ])('a schedule %s has missed nothing', async (_story, fields, verdict) => {
    const { job, investigate } = await stageOf(addSchedule);
    job.skipRun();
    job.amend(fields);
    const { cause, evidence } = await investigate(false);
    expect([cause, evidence.find(({ id }) => id === 'schedule').data.verdict]).toEqual(['no-fault', verdict]);
  });

  it('a rule with no run on record is suspected only under an alarm, and not if CloudTrail shows it to be new', async () => {
    const { world, job, investigate } = await stageOf(addRule);
    job.forget();
    expect((await investigate(false)).cause).toBe('no-fault');
    expect((await investigate()).verdict).toBe('job-missed shop suspected');
    world.record('events', 'PutRule', { name: job.name });
    expect((await investigate()).cause).toBe('inconclusive');
  });

  it('a rule is told from its target: none, or another function', async () => {
    const { world, job, investigate } = await stageOf(addRule);
    await job.untarget();
    world.record('events', 'RemoveTargets', { rule: job.name });
    expect((await investigate()).summary).toMatch(/has no target.*RemoveTargets at .* by deployer/);
    await job.target(await addFunction(world));
    expect((await investigate()).summary).toMatch(/and not this service's function/);
  });

  it("a rule's missed run is not hidden by the function's other callers", async () => {
    const { world, fn, job, look } = await stageOf(addRule);
    job.skipRun();
    world.metrics.set('AWS/Lambda', { FunctionName: fn.name }, { Invocations: 50 });
    expect((await look()).data.verdict).toBe('missed');
  });

  it('with no schedule key, only an alarm on too few invocations gives job-missed', async () => {
    const { world, fn } = await stageOf(addRule);
    const given = async (alarm) => (await world.investigate(fn.shop, { alarm })).verdict;
    expect(await given(silenceOf(fn))).toBe('job-missed shop suspected');
    expect(await given({ ...silenceOf(fn), ComparisonOperator: 'GreaterThanThreshold' })).toBe(
      'inconclusive shop suspected',
    );
  });

  describe('undoing schedule-enable', () => {
    async function stage() {
      const staged = await stageOf(addRule);
      await staged.job.disable();
      const state = async () => (await staged.look()).data.enabled;
      return { ...staged, state, action: aws.action(staged.shop, { type: 'schedule-enable' }) };
    }

    undoContract(aws, stage, {
      'someone has changed': ({ job }) => job.disable(),
      'It now has': async ({ job, world }) => job.target(await addFunction(world)),
      'no longer exists': ({ job }) => job.remove(),
    });
  });

  describe('schedule-enable', () => {
    it('enables a rule once, and the check passes only when a run has come', async () => {
      const { job, shop, look } = await stageOf(addRule);
      await job.disable();
      const action = aws.action(shop, { type: 'schedule-enable' });
      const plan = await action.plan();
      expect([...plan.details, ...plan.sideEffects].join(' ')).toMatch(/next run is due at.*may have meant it/);
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('failed');
      expect(
        [await action.start(plan), await action.poll(plan), await action.start(plan)].map(({ result }) => result),
      ).toEqual(['succeeded', 'succeeded', 'refused']);

      const verify = () => look({ purpose: 'verify', since: minutesAgo(3) });
      expect(await verify()).toMatchObject({
        ok: undefined,
        summary: expect.stringMatching(/^No run has come since the action.*the next is due at/),
      });
      job.runNow();
      expect((await verify()).ok).toBe(true);
    });

    it('says at once that the next run is too far off to wait for', async () => {
      const { job, shop } = await stageOf(addRule);
      await job.disable();
      const fix = { actions: { on: { type: 'schedule-enable' } }, runbook: [{ cause: 'job-missed', action: 'on' }] };
      const { api, proposed, closed } = await runEngine({ services: { shop: { ...shop, ...fix } } });
      const { id } = await api.investigate({ service: 'shop' });
      await api.decide(id, { decision: 'approve', digest: (await proposed(id)).proposal.digest });
      expect((await closed(id)).ending).toMatchObject({
        status: 'escalated',
        reason: expect.stringMatching(/^on ran, but only time can show that it worked.*the next is due at/),
      });
    });

    it('refuses a rule whose target has changed, and declines one that has none', async () => {
      const { world, job, shop } = await stageOf(addRule);
      await job.disable();
      const action = aws.action(shop, { type: 'schedule-enable' });
      const plan = await action.plan();
      await job.target(await addFunction(world));
      expect((await action.start(plan)).result).toBe('refused');
      await job.untarget();
      expect((await action.plan()).declined).toMatch(/has no target/);
      expect(aws.inputsOf('events:EnableRule')).toEqual([]);
    });
  });
});
