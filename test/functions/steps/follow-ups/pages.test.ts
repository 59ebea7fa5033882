import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { alarmEvent } from '../../../support/alarm-event.ts';
import { listening } from '../../../support/looks.ts';
import { eventually } from '../../../support/pizarra.ts';
import { startSlack } from '../../slack/slack-server.ts';
import { MENDS, runFixes } from './outage.ts';

/** A trigger rings only if its key is not open. `before(event)` can hold an event back, or give a status that refuses it. */
async function startPagerDuty() {
  const pagerDuty = { rings: [], open: new Map(), before: () => {} };
  const server = createServer(async (request, reply) => {
    const event = await json(request);
    const refusal = await pagerDuty.before(event);
    if (refusal) return reply.writeHead(refusal).end('{}');
    const { event_action, dedup_key, payload } = event;
    if (event_action === 'resolve') pagerDuty.open.delete(dedup_key);
    else if (!pagerDuty.open.has(dedup_key)) {
      pagerDuty.open.set(dedup_key, payload.summary);
      pagerDuty.rings.push(payload.summary);
    }
    reply.writeHead(202).end('{}');
  });
  const channel = { type: 'pagerduty', routingKey: 'key', url: `http://127.0.0.1:${await listening(server)}` };
  return Object.assign(pagerDuty, { channel, alerts: () => [...pagerDuty.open.values()] });
}

async function paged(fixes, ...more) {
  const pagerDuty = await startPagerDuty();
  return { pagerDuty, run: await runFixes(fixes, { config: { notify: [pagerDuty.channel, ...more] } }) };
}

const asking = (action) => expect.stringContaining(`Approve ${action}?`);

describe('the pages of a chain', () => {
  it('are one for each fix, with one alert open at a time, and a last one when all have failed', async () => {
    const slack = await startSlack();
    const { pagerDuty, run } = await paged({ first: 'exit 1', second: 'exit 1', third: 'exit 1' }, slack.bot);
    let incident = await run.raise('shop');
    for (const action of ['first', 'second', 'third']) {
      expect(pagerDuty.alerts()).toEqual([asking(action)]);
      const { id, next } = await run.approve(incident);
      incident = await run.settled(next ?? id);
    }
    await run.sweep();
    const requests = ['first', 'second', 'third'].map(asking);
    expect(pagerDuty.rings).toEqual(requests);
    expect(pagerDuty.alerts()).toHaveLength(1);
    const posts = slack.calls.filter(({ method }) => method === 'chat.postMessage');
    expect(posts.map(({ body }) => body.text)).toEqual([...requests, expect.stringContaining('escalated')]);
  });

  it.each([
    ['trigger', ['first']],
    ['resolve', ['first', 'second']],
  ])('keep the earlier alert while PagerDuty refuses a %s, and leave none in the end', async (refused, open) => {
    const { pagerDuty, run } = await paged({ first: 'exit 1', second: MENDS });
    const first = await run.raise('shop');
    pagerDuty.before = ({ event_action }) => event_action === refused && 400;
    const next = await run.settled((await run.approve(first)).next);
    expect(pagerDuty.alerts()).toEqual(open.map(asking));

    pagerDuty.before = () => {};
    await run.sweep();
    expect([pagerDuty.alerts(), pagerDuty.rings.length]).toEqual([[asking('second')], 2]);
    await run.approve(next);
    expect(pagerDuty.alerts()).toEqual([]);
  });

  it('leave no alert open for a request that arrives after the whole chain has ended', async () => {
    const { pagerDuty, run } = await paged({ first: 'true', other: MENDS });
    const [arrived, mayLand] = [Promise.withResolvers(), Promise.withResolvers()];
    pagerDuty.before = ({ payload }) => {
      if (!payload?.summary.includes('Approve first?')) return undefined;
      arrived.resolve();
      return mayLand.promise;
    };
    const [{ incident }] = (await run.api.deliverAlarm(alarmEvent('shop', 'ALARM', run.clock.now()))).alerts;
    await arrived.promise;
    const { id, proposal } = await run.proposed((await run.api.followUp(incident, 'other')).id);
    await eventually(() => expect(pagerDuty.alerts()).toEqual([asking('other')]));
    await run.api.decide(id, { decision: 'reject', digest: proposal.digest });
    await run.closed(id);
    mayLand.resolve();
    await run.engine.settled();
    await eventually(() => expect([pagerDuty.rings.length, pagerDuty.alerts()]).toEqual([2, []]), 10_000);
  });

  it('reach the channel of a group that must approve a pick, though its service is well', async () => {
    const pagerDuty = await startPagerDuty();
    const service = (_town, name) => (name === 'cart' ? { approval: { group: 'payments' } } : {});
    const config = { notify: [{ ...pagerDuty.channel, services: ['cart'] }] };
    const run = await runFixes({ first: 'true' }, { names: ['shop', 'cart'], service, config });
    run.town.mend();
    expect((await run.pick('first')).proposal.approval.groups).toEqual(['payments']);
    expect(pagerDuty.alerts()).toEqual([asking('first')]);
  });

  it('still settle a fix that worked, if its undo is asked for before that notice got through', async () => {
    const { pagerDuty, run } = await paged({ mend: MENDS });
    const waiting = await run.raise('shop');
    pagerDuty.before = ({ event_action }) => event_action === 'resolve' && 400;
    await run.undo(await run.approve(waiting));
    pagerDuty.before = () => {};
    await run.sweep();
    expect(pagerDuty.alerts()).toEqual([asking('the undo of mend')]);
  });
});
