import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { alarmEvent } from '../../local/lab/alarm.ts';
import { readAlarms } from '../../shared/alarms/read.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { span } from '../../shared/text.ts';
import { configure, type Listing, SERVICE } from './configuration.ts';
import type { Served } from './customers.ts';
import { look } from './look.ts';
import { type Recording, scrub } from './recording.ts';
import { isHealthy, type Scenario } from './scenario.ts';
import { CHANGES, Shop } from './shop.ts';
import type { Stores } from './stores.ts';

/** Longer than an incident looks back, so that the logs also show the time before it. */
const HEALTHY_MINUTES = 25;
const LOOK_BACK_MS = 15 * 60_000;
/** How long the visits that go on while Pizarra looks are given to form a queue. */
const QUEUEING_MS = 2500;

/** Opens a shop, serves customers, breaks it, and gathers the evidence. Throws unless customers fare as the story says. */
export async function stage(scenario: Scenario, stores: Stores): Promise<Recording> {
  await stores.reset();
  const shop = await Shop.create(scenario.stack, stores);
  const looked = new AbortController();
  try {
    await shop.open();
    const before = await shop.customers.come(HEALTHY_MINUTES);
    if (before.failures > 0) throw new Error(`${before.failures} requests failed before the fault`);

    await scenario.stage(shop);
    const served = await shop.customers.come(scenario.minutes ?? 3, scenario.further);
    if (isHealthy(scenario) ? served.failures > 0 : served.failures < 2) {
      throw new Error(`${served.failures} of ${served.requests} requests failed, which is not what was staged`);
    }
    if (scenario.meanwhile) void shop.customers.keepComing(scenario.meanwhile, looked.signal);
    // A server writes its line just after it has answered.
    await sleep(scenario.meanwhile ? QUEUEING_MS : 100);
    return scrub(await gather(scenario, shop, served), shop.workshop.folder);
  } finally {
    looked.abort();
    await shop.workshop.stop();
  }
}

async function gather({ stack, byHand }: Scenario, shop: Shop, served: Served): Promise<Recording> {
  const { stores, clock } = shop;
  const logs = Object.fromEntries(stack.logs.map((name) => [name, clock.read(shop.path(name))]));
  writeFileSync(shop.path(CHANGES), clock.read(shop.path(CHANGES)).text);
  const now = new Date();
  const since = new Date(now.getTime() - LOOK_BACK_MS);
  const urls = {
    shop: `http://127.0.0.1:${shop.port}`,
    db: stores.db.url('monitor'),
    catalog: stores.catalog.url('monitor'),
    cache: stores.cache.url('monitor'),
    rates: `http://127.0.0.1:${stores.rates.port}`,
  };
  const listed = (listing: Listing) => configure(listing, urls, shop.workshop.folder, stack.logs);
  const [typed, tcp, ...common] = await Promise.all([
    look('check_dependency', listed('typed'), since, now),
    look('check_dependency', listed('tcp'), since, now),
    look('check_service', listed('typed'), since, now),
    look('get_system_metrics', listed('typed'), since, now),
    look('list_changes', listed('typed'), since, now),
  ]);
  return {
    since: since.toISOString(),
    now: now.toISOString(),
    served,
    urls,
    alerts: byHand ? [] : readAlarms(alarmEvent(SERVICE, 'ALARM', served.failures, now)).alerts,
    evidence: common.flat().map((item) => aged(item, clock.skipped - shop.skippedAtStart)),
    dependencies: { typed, tcp },
    logs,
  };
}

/** The process lived through the skipped time too. Without this, every shop would seem to have just restarted. */
function aged(item: Evidence, seconds: number): Evidence {
  if (item.data?.kind !== 'process' || item.data.uptimeSeconds === undefined) return item;
  const uptimeSeconds = item.data.uptimeSeconds + seconds;
  const summary = item.summary.replace(/, up .*$/, `, up ${span(uptimeSeconds * 1000)}`);
  return { ...item, summary, data: { ...item.data, uptimeSeconds } };
}
