import { describe, expect, it } from 'vitest';
import { probesOf as readLogs } from '../../../functions/probes/tools/read-logs.ts';
import { minutesAgo, scopeOf, useAws } from '../../functions/aws/harness.ts';
import { ran, undoContract } from '../../functions/aws/undo-suite.ts';
import { awsError } from '../../support/aws-front.ts';
import { describeOnMoto } from '../../support/moto.ts';
import { addFunction, LAMBDA_RESOURCES, limitAccount, worldOn } from './stage.ts';

const BUG = "ERROR Invoke Error TypeError: Cannot read properties of undefined (reading 'id')";
const RAISE = { type: 'lambda-raise-concurrency', max: 100 };
const WITH_RAISE = { actions: { raise: RAISE }, runbook: [{ cause: 'throttling', action: 'raise' }] };
const DENIED = awsError(403, 'AccessDeniedException', 'not authorized');

describeOnMoto('Lambda', (moto) => {
  const aws = useAws(moto, LAMBDA_RESOURCES);

  async function stage() {
    const world = worldOn(aws);
    limitAccount(aws, 1000, 900);
    const fn = await addFunction(world);
    return { world, fn, investigate: (more, options) => world.investigate({ ...fn.shop, ...more }, options) };
  }

  it('finds no fault in a healthy function, and does not ask about the account', async () => {
    const { investigate } = await stage();
    expect(await investigate({}, { alarm: false })).toMatchObject({ cause: 'no-fault' });
    expect(aws.inputsOf('lambda:GetAccountSettings')).toEqual([]);
  });

  describe('throttling', () => {
    it('is traced to the reservation, and to who set it', async () => {
      const { world, fn, investigate } = await stage();
      await fn.reserve(5);
      fn.throttle(5);
      world.record('lambda', 'PutFunctionConcurrency20171031', { functionName: fn.name });
      const { verdict, summary, advice } = await investigate(WITH_RAISE);
      expect([verdict, advice.entry?.action]).toEqual(['throttling shop confirmed', 'raise']);
      expect(summary).toMatch(/^shop is throttled at its reserved concurrency of 5: 5 ran at once.* by deployer/);
    });

    it('that is older than its metrics counts only under an alarm', async () => {
      const { world, fn, investigate } = await stage();
      await fn.reserve(4);
      world.metrics.set('AWS/Lambda', { FunctionName: fn.name }, { Throttles: 300 });
      expect((await investigate()).summary).toMatch(/^shop is throttled at its reserved concurrency of 4/);
      expect((await investigate({}, { alarm: false })).cause).toBe('no-fault');
    });

    it('leads with a reservation of 0', async () => {
      const { fn, investigate } = await stage();
      await fn.reserve(0);
      fn.shift({ Throttles: 600, Invocations: 0 });
      expect((await investigate()).summary).toMatch(/^Every call of shop is throttled/);
    });

    it.each([
      [900, /by the account's limit on concurrency.*the 900 that such functions share/],
      [40, /on concurrency \(900 unreserved\), or on how fast a function may scale/],
    ])("is the account's where nothing is reserved, and %d are in use", async (inUse, words) => {
      const { world, fn, investigate } = await stage();
      fn.throttle(30);
      world.shift('AWS/Lambda', {}, { UnreservedConcurrentExecutions: inUse });
      const { verdict, summary, evidence } = await investigate();
      expect([verdict, summary]).toEqual(['throttling shop confirmed', expect.stringMatching(words)]);
      expect((await aws.action(fn.shop, RAISE).plan(evidence)).declined).toMatch(/reserves no concurrency/);
    });

    it("has a gap, and no failed check, where the account's limit may not be read", async () => {
      const { fn, investigate } = await stage();
      fn.throttle(30);
      aws.answer('lambda:GetAccountSettings', DENIED);
      const { cause, summary, gaps, evidence } = await investigate();
      expect(summary).toMatch(/the limit is the account's/);
      expect([cause, evidence.find(({ id }) => id === 'lambda').ok]).toEqual(['throttling', true]);
      expect(gaps).toContainEqual(
        expect.objectContaining({ reason: expect.stringMatching(/account's limit.*not authorized/) }),
      );
    });

    it.each([
      ['calls hang', 9950, 'dependency-slow'],
      ['calls are as quick as ever', 200, 'throttling'],
    ])('beside timeouts of a dependency, where %s', async (_story, Duration, cause) => {
      const { fn, investigate } = await stage();
      await fn.reserve(5);
      fn.throttle(5);
      fn.shift({ Duration });
      await fn.log(
        "ERROR requests.exceptions.ReadTimeout: HTTPSConnectionPool(host='pay.example', port=443): Read timed out.",
      );
      const found = await investigate(WITH_RAISE);
      expect([found.cause, found.advice.entry?.action]).toEqual([cause, cause === 'throttling' ? 'raise' : undefined]);
    });
  });

  describe('lambda-raise-concurrency', () => {
    async function throttled(reserved, config = RAISE) {
      const { fn, investigate } = await stage();
      await fn.reserve(reserved);
      fn.throttle(reserved);
      const now = async () =>
        (await aws.lambda.getFunctionConcurrency({ FunctionName: fn.name })).ReservedConcurrentExecutions;
      return { fn, now, evidence: (await investigate()).evidence, action: aws.action(fn.shop, config) };
    }

    it('raises it by enough for the calls that were turned away, once', async () => {
      const { action, evidence, now } = await throttled(10);
      const plan = await action.plan(evidence);
      expect([plan.parameters, await now()]).toEqual([{ from: 10, to: 45 }, 10]);
      expect(await action.poll(plan)).toEqual({ result: 'running' });
      expect(await action.poll(plan, { minutesLater: 1 })).toMatchObject({ result: 'failed' });
      // Other functions' reservations may move while it waits.
      limitAccount(aws, 1000, 500);
      expect([(await action.start(plan)).result, await now()]).toEqual(['succeeded', 45]);
      expect((await action.poll(plan)).result).toBe('succeeded');
      expect((await action.start(plan)).result).toBe('refused');
      expect(aws.inputsOf('lambda:PutFunctionConcurrency')).toHaveLength(1);
    });

    it.each([
      [20, 900, 20, /the action's max.*suggest 45/],
      [100, 107, 17, /100 must stay unreserved/],
    ])('with a max of %d and %d unreserved, stops at %d and says why', async (max, unreserved, to, why) => {
      const { action, evidence } = await throttled(10, { ...RAISE, max });
      limitAccount(aws, 1000, unreserved);
      expect(await action.plan(evidence)).toMatchObject({
        parameters: { to },
        details: [expect.stringMatching(why), expect.any(String)],
      });
    });

    it.each([
      [10, 900, /already reserves 10/],
      [100, 100, /no concurrency to reserve/],
    ])('with a max of %d and %d unreserved, declines, and refuses an earlier plan', async (max, unreserved, why) => {
      const { fn, action, evidence, now } = await throttled(10);
      const plan = await action.plan(evidence);
      limitAccount(aws, 1000, unreserved);
      const later = aws.action(fn.shop, { ...RAISE, max });
      expect((await later.plan(evidence)).declined).toMatch(why);
      expect([(await later.start(plan)).result, await now()]).toEqual(['refused', 10]);
    });

    it("warns that 0 may be meant, and says when the account's limit is unknown", async () => {
      const { action, evidence } = await throttled(0);
      aws.answer('lambda:GetAccountSettings', DENIED);
      const { parameters, sideEffects, details } = await action.plan(evidence);
      expect(parameters).toEqual({ from: 0, to: 100 });
      expect([...sideEffects, ...details].join(' ')).toMatch(/someone may have meant it.*could not be read/);
    });

    it('declines where Lambda throttles nothing', async () => {
      const { fn, investigate } = await stage();
      await fn.reserve(10);
      expect((await aws.action(fn.shop, RAISE).plan((await investigate()).evidence)).declined).toMatch(
        /not throttling/,
      );
    });
  });

  describe('undoing lambda-raise-concurrency', () => {
    async function reserving(reserved = 5) {
      const { fn } = await stage();
      await fn.reserve(reserved);
      const state = async () =>
        (await aws.lambda.getFunctionConcurrency({ FunctionName: fn.name })).ReservedConcurrentExecutions;
      return { fn, state, action: aws.action(fn.shop, RAISE) };
    }

    undoContract(aws, reserving, {
      'It is now: reserved concurrency 30': ({ fn }) => fn.reserve(30),
      'It is now: no reserved concurrency': ({ fn }) => aws.lambda.deleteFunctionConcurrency({ FunctionName: fn.name }),
    });

    it('says that going back to 0 switches the function off', async () => {
      const { undo } = await ran((await reserving(0)).action);
      expect(await undo.plan()).toMatchObject({
        parameters: { to: 0 },
        sideEffects: [expect.stringContaining('switches the function off')],
      });
    });
  });

  describe('with no alias', () => {
    it.each([
      [
        'UpdateFunctionCode',
        { s3Key: 'a.zip' },
        /changed its code at [\d:]+ UTC by deployer.*deploy the previous commit/,
      ],
      [undefined, {}, /code or settings were updated at .*CloudTrail does not show which/],
    ])('confirms a bad release, and says how to go back (%s)', async (call, parameters, words) => {
      const { fn, investigate } = await stage();
      fn.update(call, parameters);
      fn.shift({ Errors: 300 });
      await fn.log(BUG);
      const { verdict, summary } = await investigate();
      expect([verdict, summary]).toEqual(['bad-deploy shop confirmed', expect.stringMatching(words)]);
      expect(summary).toMatch(/TypeError.*no alias.*runsOn\.lambda\.alias/);
    });

    it.each([
      ['Task timed out after 10.00 seconds', 200, 10_000, 'function-timeout'],
      ['Task timed out after 10.00 seconds', 14_000, 10_000, 'bad-deploy'],
      [
        'REPORT RequestId: 1 Max Memory Used: 128 MB Status: error Error Type: Runtime.OutOfMemory',
        200,
        200,
        'bad-deploy',
      ],
    ])(
      'names the settings, and none of their values, behind "%s" where calls took %d ms',
      async (line, usual, Duration, cause) => {
        const { world, fn, investigate } = await stage();
        world.metrics.set('AWS/Lambda', { FunctionName: fn.name }, { Duration: usual });
        fn.update('UpdateFunctionConfiguration', {
          memorySize: 128,
          environment: { variables: { COLOUR: 'vermilion' } },
        });
        fn.shift({ Errors: 300, Duration });
        await fn.log(line);
        const found = await investigate();
        expect(found.verdict).toBe(`${cause} shop confirmed`);
        expect(found.summary).toMatch(
          /its settings at .* by deployer \(setting memorySize, environment\).*put the earlier settings back/,
        );
        expect(JSON.stringify(found)).not.toContain('vermilion');
      },
    );

    it.each([
      ['was idle', null, 'confirmed'],
      ['ran well', 10, 'suspected'],
    ])('a function that %s for 20 minutes after its update', async (_story, Invocations, confidence) => {
      const { world, fn, investigate } = await stage();
      const updatedAt = minutesAgo(26);
      fn.amend({ LastModified: updatedAt.toISOString() });
      world.metrics.set('AWS/Lambda', { FunctionName: fn.name }, { Invocations }, updatedAt);
      fn.shift({ Invocations: 10, Errors: 10 });
      await fn.log(BUG);
      expect((await investigate()).verdict).toBe(`bad-deploy shop ${confidence}`);
    });

    it('does not speak of an update from the day before', async () => {
      const { fn, investigate } = await stage();
      fn.shift({ Errors: 300, Duration: 10_000 });
      const { cause, summary } = await investigate();
      expect([cause, summary.includes('alias')]).toEqual(['function-timeout', false]);
    });
  });

  describe('its log', () => {
    const logsIn = ({ evidence }) => evidence.filter(({ tool }) => tool === 'read_logs');

    it("is read from the function's own group, less the streams of other functions", async () => {
      const { world, fn, investigate } = await stage();
      const LogGroup = aws.fresh('shared');
      fn.amend({ LoggingConfig: { LogGroup } });
      await world.log(LogGroup, BUG, { logStreamName: `2026/12/29/${fn.name}[$LATEST]1a` });
      await world.log(LogGroup, 'ERROR ENOSPC: no space left on device', {
        logStreamName: '2026/12/29/other[$LATEST]2b',
      });
      const found = await investigate({ runsOn: { lambda: { function: fn.name, logGroup: LogGroup } } });
      expect(logsIn(found)[0].data.patterns.map(({ example }) => example)).toEqual([
        expect.stringContaining('TypeError'),
      ]);
    });

    it('is read once where logs lists it too', async () => {
      const { fn, investigate } = await stage();
      await fn.log(BUG);
      const group = `/aws/lambda/${fn.name}`;
      expect(logsIn(await investigate({ logs: [{ group }] })).map(({ id }) => id)).toEqual([`logs:${group}`]);
      expect(aws.inputsOf('logs:FilterLogEvents')).toHaveLength(1);
    });

    it('is a gap that names the mend where it is not the one granted, and no failure of pizarra check', async () => {
      const { fn } = await stage();
      fn.amend({ LoggingConfig: { LogGroup: '/shop/all' } });
      aws.answer('logs:FilterLogEvents', DENIED);
      const [probe] = readLogs(scopeOf(fn.shop));
      const look = (purpose) =>
        probe.look({ since: minutesAgo(15), now: new Date(), purpose, signal: AbortSignal.timeout(20_000) });
      const mend = expect.stringContaining('Set runsOn.lambda.logGroup to /shop/all');
      expect(await look('investigate')).toEqual({ status: 'failed', summary: mend });
      expect(await look('trial')).toMatchObject({ status: 'empty', warning: mend });
    });
  });
});
