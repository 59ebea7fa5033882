import { cpSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fetchStats } from '../../../shared/contract/stats.ts';
import { partitionOf } from '../../support/aws-tap.ts';
import { runEngine } from '../../support/engine.ts';
import { scratchFolder } from '../../support/pizarra.ts';
import { runShop, skippingClock } from '../../support/shop.ts';

it('counts an incident once it has ended, with a judgement from before, for as long as the window reaches it', async () => {
  const clock = skippingClock();
  const shop = await runShop({ now: clock.now });
  const incident = await shop.propose();
  await shop.api.addNote(incident.id, { right: true });
  expect(await fetchStats(shop.api)).toMatchObject({ incidents: 0, judged: 0, open: 1, causes: [], actions: [] });

  await shop.approve(incident);
  await shop.engine.settled();
  clock.skip(50);
  const viewer = shop.as({ name: 'viewer@example.com', may: new Set(['read']) });
  const stats = await fetchStats(viewer, '1h');
  expect(stats).toMatchObject({
    incidents: 1,
    open: 0,
    causes: [{ service: 'shop', cause: 'dependency-down', incidents: 1, judged: 1, right: 1 }],
    actions: [{ service: 'shop', action: incident.proposal.action, proposed: 1, approved: 1, ran: 1, resolved: 1 }],
    alarms: [{ service: 'shop', name: 'shop', incidents: 1 }],
  });
  expect(stats.meanSecondsToRecovery).toBeGreaterThan(stats.meanSecondsToDiagnosis);
  expect((await fetchStats(viewer, incident.openedAt)).incidents).toBe(1);
  expect((await fetchStats(viewer, '1h', 'shop')).causes).toEqual(stats.causes);
  expect(await fetchStats(viewer, '1h', 'sho')).toMatchObject({ incidents: 0, actions: [], alarms: [] });
  clock.skip(10);
  expect((await fetchStats(viewer, '1h')).incidents).toBe(0);
  expect((await fetchStats(viewer, '3650d')).incidents).toBe(1);
});

it('refuses a window that is none, and a caller who may not read', async () => {
  const { api, as } = await runEngine({});
  for (const since of ['', 'soon', '0d', '-3d', '30', '2026-13-45'])
    await expect(fetchStats(api, since)).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('a duration such as 30d'),
    });
  await expect(fetchStats(api, '2999-01-01')).rejects.toThrow('is yet to come');
  await expect(fetchStats(as({ name: 'sender', may: new Set(['alarm']) }))).rejects.toMatchObject({ status: 403 });
});

it.each(['the sweeper', 'the request'])('has %s count what the release stored', async (who) => {
  const { config, writtenAt, incidents } = JSON.parse(readFileSync('test/stored/format-1/expected.json', 'utf8'));
  const dataFolder = scratchFolder();
  cpSync('test/stored/format-1/data', dataFolder, { recursive: true });
  let writes = 0;
  const aroundCall = (call, send) => {
    if (call.operation === 'PutItem' && partitionOf(call) === 'stats') writes++;
    return send();
  };
  const { api, engine } = await runEngine(config, { dataFolder, now: () => new Date(writtenAt), taps: { aroundCall } });
  if (who === 'the sweeper') await engine.sweep();
  writes = 0;
  const ended = incidents.filter(({ ending }) => ending);
  expect(await fetchStats(api)).toMatchObject({
    complete: true,
    incidents: ended.length,
    resolved: ended.filter(({ status }) => status === 'resolved').length,
    open: incidents.length - ended.length,
  });
  expect(ended).not.toEqual([]);
  expect(writes > 0).toBe(who === 'the request');
});

it('takes a failed fix and the next one for one incident', async () => {
  const shop = await runShop({
    service: {
      actions: { first: { type: 'command', command: ['false'] }, second: { type: 'command', command: ['true'] } },
      runbook: ['first', 'second'].map((action) => ({ cause: 'dependency-down', action })),
    },
  });
  const incident = await shop.propose();
  await shop.approve(incident);
  const { next } = await shop.until(incident.id, (one) => one.next);
  await shop.reject(await shop.proposed(next));
  await shop.engine.settled();
  expect(await fetchStats(shop.api)).toMatchObject({
    incidents: 1,
    followUps: 1,
    alarms: [{ incidents: 1 }],
    actions: [
      { action: 'first', proposed: 1, approved: 1, ran: 1, resolved: 0 },
      { action: 'second', proposed: 1, rejected: 1, ran: 0 },
    ],
  });
});
