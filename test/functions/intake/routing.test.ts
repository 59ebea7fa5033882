import { describe, expect, it } from 'vitest';
import { alertGroup } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { runShop, skippingClock } from '../../support/shop.ts';
import { startTown } from '../../support/town.ts';

const send = async ({ api }, ...alerts) => (await api.deliverAlarm(alertGroup(...alerts))).alerts;
const namesIn = (list) => list.map(({ name }) => name).sort();

it('gives each service its own alerts of one rule, and their resolves', async () => {
  const town = await startTown();
  const of = (app) => town.service({ alarms: [{ name: 'Kube*', labels: { app } }] });
  const run = await runEngine({ services: { mail: of('mail'), video: of('video-*') } });
  const [mail, video, other] = ['mail', 'video-eu', 'chat'].map((app) => ({ alertname: 'KubeRestarts', app }));

  const opened = await send(run, video, mail, other);
  expect(opened.map(({ service, result }) => [service, result])).toEqual([
    ['video', 'opened'],
    ['mail', 'opened'],
    [null, 'unmatched'],
  ]);
  expect(namesIn(await run.api.unmatchedAlarms())).toEqual(['KubeRestarts']);
  expect(await send(run, { ...video, status: 'resolved' })).toMatchObject([{ incident: opened[0].incident }]);
  expect((await run.api.incident(opened[1].incident)).alerts).toMatchObject([{ state: 'firing' }]);
});

describe('an alert that is ignored, or has no severity', () => {
  const service = { alarms: ['*'], ignoreAlarms: ['Heartbeat*', { labels: { env: 'staging' } }] };
  const quiet = [
    { alertname: 'Heartbeat' },
    { alertname: 'Slow', env: 'staging' },
    { alertname: 'Inhibitor', severity: 'None' },
  ];

  it('opens nothing and is listed, while the rest of its group is taken', async () => {
    const shop = await runShop({ service });
    const results = await send(shop, ...quiet, { alertname: 'Slow', env: 'prod' });
    expect(results.map(({ result }) => result)).toEqual(['quiet', 'quiet', 'quiet', 'opened']);
    expect((await shop.proposed(results[3].incident)).alerts).toMatchObject([{ labels: { env: 'prod' } }]);
    expect(namesIn((await shop.api.unheard()).muted)).toEqual(['Heartbeat', 'Inhibitor', 'Slow']);
    expect(await shop.api.unmatchedAlarms()).toEqual([]);
  });

  it('stays listed for as long as it fires, and counts once', async () => {
    const clock = skippingClock();
    const shop = await runShop({ service, now: clock.now });
    await send(shop, quiet[0]);
    clock.skip(8 * 24 * 60);
    await send(shop, quiet[0]);
    expect((await shop.api.unheard()).muted).toMatchObject([{ name: 'Heartbeat', count: 1 }]);
  });
});

describe.each(['DatasourceNoData', 'DatasourceError'])("Grafana's %s", (alertname) => {
  const own = { alertname: 'shop errors' };
  const fault = { alertname, rulename: 'shop errors', ref_id: 'B' };

  it("goes to its rule's service, opens nothing, and is listed", async () => {
    const shop = await runShop();
    expect(await send(shop, fault, { alertname, rulename: 'elsewhere' })).toMatchObject([
      { name: 'shop errors', state: 'insufficient-data', service: 'shop', incident: null },
      { name: 'elsewhere', result: 'unmatched' },
    ]);
    expect(namesIn((await shop.api.unheard()).muted)).toEqual([`shop errors (${alertname})`]);
    expect(namesIn(await shop.api.unmatchedAlarms())).toEqual([`elsewhere (${alertname})`]);
    expect(await send(shop, own)).toMatchObject([{ result: 'opened' }]);
  });

  it('opens nothing through a glob when it names no rule', async () => {
    const shop = await runShop({ service: { alarms: ['*'] } });
    expect(await send(shop, { alertname })).toMatchObject([{ state: 'insufficient-data', incident: null }]);
    expect(namesIn((await shop.api.unheard()).muted)).toEqual([alertname]);
  });

  it("never clears the rule's own alert", async () => {
    const shop = await runShop();
    const [{ incident }] = await send(shop, own);
    await shop.proposed(incident);
    for (const status of ['firing', 'resolved']) await send(shop, { ...fault, status });
    const { alerts, status } = await shop.api.incident(incident);
    expect([status, ...alerts.map(({ state }) => state)]).toEqual(['awaiting-approval', 'firing', 'resolved']);
    expect(await send(shop, own)).toMatchObject([{ result: 'repeat', incident }]);
  });

  it('keeps a rule that fell silent for lack of data from counting as cleared', async () => {
    const shop = await runShop();
    const [{ incident }] = await send(shop, own);
    await shop.proposed(incident);
    await send(shop, fault, { ...own, status: 'resolved' });
    await shop.engine.settled();
    const rechecks = async () => (await shop.api.log(incident)).filter(({ field }) => field.startsWith('recheck:'));
    expect(await rechecks()).toEqual([]);
    shop.town.mend();
    await send(shop, { ...fault, status: 'resolved' });
    expect((await shop.closed(incident)).status).toBe('recovered');
  });

  it('opens an incident for a service that lists it by that name', async () => {
    const shop = await runShop({ service: { alarms: ['Datasource*'] } });
    expect(await send(shop, fault)).toMatchObject([{ name: alertname, state: 'firing', result: 'opened' }]);
  });
});
