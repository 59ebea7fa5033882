import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Reads } from '../../../cli/backtest/reads.ts';

const call = (service, operation, input = {}) => ({ service, operation, region: 'us-east-1', input });
const refusal = (name, httpStatusCode) => Object.assign(new Error(name), { name, $metadata: { httpStatusCode } });

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Sends one call after another. Each gives its reply, or its error's message. */
async function inTurn({ gate }, one, send, times = 1) {
  const outcomes = [];
  for (let n = 0; n < times; n++) {
    const outcome = gate(one, send).catch(({ message }) => message);
    await vi.runAllTimersAsync();
    outcomes.push(await outcome);
  }
  return outcomes;
}

it('sends no call that is not a read', async () => {
  const send = vi.fn();
  await expect(new Reads().gate(call('ecs', 'UpdateService'), send)).rejects.toThrow('only reads');
  expect(send).not.toHaveBeenCalled();
});

it.each([
  ['cloudtrail', 'LookupEvents', 2],
  ['logs', 'FilterLogEvents', 5],
  ['monitoring', 'DescribeAlarms', 9],
])('keeps %s %s within %i calls a second', async (service, operation, quota) => {
  const { gate } = new Reads();
  const calls = Array.from({ length: 20 }, (_, n) => gate(call(service, operation, { n }), async () => Date.now()));
  await vi.runAllTimersAsync();
  const times = await Promise.all(calls);
  expect(Math.min(...times.slice(quota).map((at, index) => at - times[index]))).toBeGreaterThanOrEqual(1000);
});

it('asks once for a list that every incident wants', async () => {
  const [reads, send] = [new Reads(), vi.fn(async () => 'listed')];
  const listOf = (service) => call('ecs', 'ListServiceDeployments', { service });
  expect(await inTurn(reads, listOf('shop'), send, 3)).toEqual(['listed', 'listed', 'listed']);
  await inTurn(reads, listOf('mail'), send);
  expect(send).toHaveBeenCalledTimes(2);
});

it.each([
  ['stops asking a CloudTrail that has never answered', [], 3],
  ['goes on asking a CloudTrail that has answered before', ['events'], 10],
])('%s', async (_behaviour, replies, calls) => {
  const send = vi.fn(async () => replies.shift() ?? Promise.reject(refusal('InternalFailure', 500)));
  const outcomes = await inTurn(new Reads(), call('cloudtrail', 'LookupEvents'), send, 10);
  expect(outcomes.at(-1)).toBe('InternalFailure');
  expect(send).toHaveBeenCalledTimes(calls);
});

it('waits only once for a throttle that does not end, and names the call', async () => {
  const [reads, send] = [new Reads(), vi.fn(() => Promise.reject(refusal('ThrottlingException', 400)))];
  // Node's promised timers cannot be faked.
  vi.useRealTimers();
  const search = () => reads.gate(call('logs', 'FilterLogEvents'), send).catch(({ message }) => message);
  expect(await search()).toBe('AWS kept throttling logs:FilterLogEvents');
  expect(send.mock.calls.length).toBeGreaterThan(1);
  send.mockClear();
  await search();
  expect(send).toHaveBeenCalledOnce();
  expect([...reads.failed]).toEqual(['logs:FilterLogEvents']);
});

it.each([
  ['AccessDeniedException', 400],
  ['UnauthorizedOperation', 403],
  ['ForbiddenException', 403],
])('takes %s for a missing right', async (name, status) => {
  const reads = new Reads();
  await inTurn(reads, call('apigateway', 'GetStage'), () => Promise.reject(refusal(name, status)));
  expect([...reads.denied]).toEqual(['apigateway:GET']);
});

it('takes a resource that is gone for neither a missing right nor a failure', async () => {
  const reads = new Reads();
  await inTurn(reads, call('logs', 'FilterLogEvents'), () => Promise.reject(refusal('ResourceNotFoundException', 400)));
  expect([...reads.denied, ...reads.failed]).toEqual([]);
});
