import { expect, it } from 'vitest';
import { handle as sweeper } from '../../../functions/handlers/sweeper.ts';
import { fieldsOf, partitionOf, refusal } from '../../support/aws-tap.ts';
import { runShop } from '../../support/shop.ts';

/** Refuses the first call that matches, as if the process had died there. */
function dieAt(matches) {
  let done = false;
  return async (call, send) => {
    if (done || !matches(call)) return send();
    done = true;
    return refusal('Killed');
  };
}

it.each([
  ['listing the incident', (call) => call.operation === 'PutItem' && partitionOf(call) === 'open'],
  ['writing the alert', (call) => fieldsOf(call).includes('opened')],
  ['starting the execution', (call) => call.operation === 'StartExecution'],
  ['marking the alert seen', (call) => call.operation === 'PutItem' && partitionOf(call) === 'alerts'],
])('finishes on redelivery what a crash before %s left', async (_where, matches) => {
  const shop = await runShop({ taps: { aroundCall: dieAt(matches) } });
  const event = ['shop', 'ALARM', new Date()];
  await expect(shop.raise(...event)).rejects.toMatchObject({ status: 503 });
  await shop.proposed((await shop.raise(...event)).incident);
  expect((await shop.api.list()).incidents).toHaveLength(1);
});

it('starts the execution of an incident whose alarm is never delivered again', async () => {
  const shop = await runShop({ taps: { aroundCall: dieAt((call) => call.operation === 'StartExecution') } });
  await expect(shop.raise()).rejects.toThrow();
  await shop.engine.sweep();
  const [{ id }] = (await shop.api.list()).incidents;
  expect((await shop.proposed(id)).service).toBe('shop');
});

it('closes the incident of an aborted execution, tells someone and frees the service', async () => {
  const shop = await runShop();
  const incident = await shop.propose();
  await sweeper({ detail: { name: incident.id, status: 'ABORTED' } }, shop.engine.runtime);

  const ending = { status: 'failed', reason: expect.stringContaining('ABORTED') };
  expect(await shop.api.incident(incident.id)).toMatchObject({ ending, closed: true });
  expect(shop.town.notices.at(-1)).toMatchObject({ kind: 'closed', urgency: 'page', incident: { status: 'failed' } });
  await expect(shop.approve(incident)).rejects.toMatchObject({ status: 409 });
  expect(await shop.raise()).toMatchObject({ result: 'opened' });
});

it('fails an incident aloud when one of its steps keeps crashing', async () => {
  const aroundFunction = (name, _event, call) =>
    name === 'diagnose' ? Promise.reject(new TypeError('a bug')) : call();
  const shop = await runShop({ taps: { aroundFunction } });
  const { ending } = await shop.closed((await shop.raise()).incident);
  expect(ending).toMatchObject({ status: 'failed', reason: expect.stringContaining('TypeError: a bug') });
  expect(shop.town.notices).toMatchObject([{ kind: 'closed', urgency: 'page' }]);
});
