import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../../support/pizarra.ts';
import { runShop, skippingClock } from '../../support/shop.ts';

it('tells people the cause, the evidence, the exact action, its expiry and where to look', async () => {
  const shop = await runShop({ consoleUrl: 'http://127.0.0.1:7420' });
  const { id, proposal } = await shop.propose();
  const [notice] = shop.town.notices;
  expect(notice).toMatchObject({ kind: 'approval-requested', account: '123456789012', region: 'us-east-1' });
  expect(notice.link).toBe(`http://127.0.0.1:7420/#/incidents/${id}`);
  expect(notice.title).toContain('dependency-down (confirmed)');
  for (const words of ['answered 503', proposal.summary, proposal.expiresAt, 'Look at the backend.']) {
    expect(notice.lines.join('\n')).toContain(words);
  }
});

it('reminds once before the expiry, and closes with the head of the log', async () => {
  const shop = await runShop({ service: { approval: { expiresAfter: '12s' } } });
  const { id } = await shop.closed((await shop.raise()).incident);
  expect(shop.town.notices.map(({ kind, urgency }) => `${kind} ${urgency}`)).toEqual([
    'approval-requested page',
    'reminder page',
    'closed page',
  ]);
  expect(await shop.api.log(id)).toContainEqual(
    expect.objectContaining({ field: 'ending', ...shop.town.notices[2].head }),
  );
});

it('pages nobody for a false alarm that has cleared', async () => {
  const aroundFunction = async (name, _event, call) => {
    if (name === 'diagnose') await shop.raise('shop', 'OK');
    return call();
  };
  const shop = await runShop({ taps: { aroundFunction } });
  shop.town.mend();
  expect((await shop.closed((await shop.raise()).incident)).status).toBe('recovered');
  expect(shop.town.notices).toEqual([]);
});

it('escalates a cleared alarm while a route that no endpoint probes still fails', async () => {
  const aroundFunction = async (name, _event, call) => {
    if (name === 'diagnose') await shop.raise('shop', 'OK');
    return call();
  };
  const file = join(scratchFolder(), 'access.log');
  writeFileSync(file, `${new Date().toISOString()} INFO POST /refunds 500\n`.repeat(5));
  const shop = await runShop({ service: { logs: [{ file }] }, taps: { aroundFunction } });
  shop.town.mend();
  const { status, diagnosis } = await shop.closed((await shop.raise()).incident);
  expect([status, diagnosis.summary]).toEqual(['escalated', expect.stringContaining('POST /refunds (500 for 5')]);
});

it('escalates an alarm that still fires while every probe passes', async () => {
  const shop = await runShop();
  shop.town.mend();
  const incident = await shop.closed((await shop.raise()).incident);
  expect(incident).toMatchObject({ status: 'escalated', diagnosis: { cause: 'inconclusive' } });
  expect(shop.town.notices).toMatchObject([{ kind: 'closed', urgency: 'page' }]);
});

it('stops paging for a flapping alarm, says so, and pages again an hour later', async () => {
  const clock = skippingClock();
  const shop = await runShop({ now: clock.now });
  shop.town.mend();
  const flap = async () => {
    await shop.raise();
    await shop.engine.settled();
    clock.skip(7);
  };
  for (let n = 0; n < 12; n++) await flap();
  expect(shop.town.notices).toHaveLength(4);
  expect(shop.town.notices[3].lines.join()).toContain('flapping');
  await flap();
  expect(shop.town.notices).toHaveLength(5);

  shop.town.spoil();
  await flap();
  expect(shop.town.notices.at(-1).kind).toBe('approval-requested');
});

it('takes an alert whose labels keep changing for one flapping alarm', async () => {
  const shop = await runShop({ service: { runbook: [] } });
  for (let pod = 0; pod < 6; pod++) {
    await shop.api.deliverAlarm({ labels: { alertname: 'shop', pod }, startsAt: new Date() });
    await shop.engine.settled();
  }
  expect(shop.town.notices).toHaveLength(4);
});

it('retries a notice, records its failure, and goes on with the incident', async () => {
  const shop = await runShop();
  shop.town.hook.status = 500;
  const incident = await shop.propose();
  expect(shop.town.notices.length).toBeGreaterThan(1);
  const record = (await shop.api.log(incident.id)).find(({ field }) => field === 'notice:approval-requested');
  expect(record.value).toMatchObject({ state: 'failed', detail: expect.stringContaining('500') });

  shop.town.hook.status = 200;
  await shop.approve(incident);
  expect((await shop.closed(incident.id)).status).toBe('resolved');
});

it('has the end as its last word when a slow request for approval arrives after it', async () => {
  const heard = [];
  const hook = createServer(async (request, response) => {
    const { kind, thread } = await json(request);
    if (kind === 'approval-requested') await shop.closed(thread);
    heard.push(kind);
    response.end();
  });
  await once(hook.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => hook.close().closeAllConnections());
  const notify = [{ type: 'webhook', url: `http://127.0.0.1:${hook.address().port}` }];
  const shop = await runShop({ config: { notify } });

  const [{ incident }] = await Promise.all([shop.raise(), once(hook, 'request')]);
  await shop.reject(await shop.proposed(incident));
  await shop.engine.settled();
  expect([heard.at(-2), heard.at(-1)]).toEqual(['approval-requested', 'closed']);
});
