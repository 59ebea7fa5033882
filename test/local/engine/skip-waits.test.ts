import { expect, it } from 'vitest';
import { runShop } from '../../support/shop.ts';

async function approved(options) {
  const shop = await runShop(options);
  const incident = await shop.propose();
  await shop.approve(incident);
  return shop.closed(incident.id);
}

it('waits between rounds of verification unless it is told to skip waits', async () => {
  const { verification } = await approved({ skipWaits: undefined });
  const [first, second] = verification.map(({ at }) => Date.parse(at));
  expect(second - first).toBeGreaterThanOrEqual(1000);
});

it('gives up on a fix after the rounds that its time allows, without waiting for them', async () => {
  const { ending, verification } = await approved({ service: { fix: 'true', verify: { every: '2m', within: '6m' } } });
  expect([ending.reason, verification.length]).toEqual([expect.stringContaining('did not pass within 6 min'), 4]);
});

it('leaves an action all of its time, however often it is polled', async () => {
  // The start of a command waits five seconds for it, and only then is it polled.
  const { status, action } = await approved({ service: { fix: 'sleep 6; : > db.up' } });
  expect([status, action.end.result]).toEqual(['resolved', 'succeeded']);
});

it('retries a step without backing off', async () => {
  // Ten pauses would take a minute, give or take.
  const calls = [];
  const throttled = Object.assign(new Error('Rate exceeded'), { name: 'Lambda.TooManyRequestsException' });
  const aroundFunction = (name, _event, call) =>
    name === 'diagnose' && calls.push(Date.now()) <= 10 ? Promise.reject(throttled) : call();
  await (await runShop({ taps: { aroundFunction } })).propose();
  expect(calls).toHaveLength(11);
  expect(calls.at(-1) - calls[0]).toBeLessThan(10_000);
});
