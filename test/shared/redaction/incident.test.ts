import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { runEngine } from '../../support/engine.ts';
import { listening } from '../../support/looks.ts';
import { scratchFolder } from '../../support/pizarra.ts';
import { eventBridge } from '../alarms/payloads.ts';

it('keeps every secret off the blackboard and out of the notices of an incident that is still resolved', async () => {
  const notices = [];
  let healthy = false;
  const port = await listening(
    createServer(async (request, response) => {
      if (request.url.startsWith('/hook')) notices.push(await text(request));
      if (request.url.startsWith('/health') && !healthy) response.writeHead(500).write('{"password":"Zq81body"}');
      response.end();
    }),
  );
  const log = join(scratchFolder(), 'api.log');
  writeFileSync(log, 'ERROR cannot reach postgres://app:Zq81log@db/shop with Zq81flag\n'.repeat(5));
  const command = [process.execPath, '-e', 'console.log(process.argv[2])', '--', '--password', 'Zq81flag'];
  const { api, proposed, closed, errors } = await runEngine({
    // As a password, the service's own name must break nothing.
    notify: [{ type: 'webhook', url: `http://ops:shop@127.0.0.1:${port}/hook/Zq81hook1234` }],
    services: {
      shop: {
        endpoints: [{ url: `http://127.0.0.1:${port}/health?token=Zq81query` }],
        logs: [{ file: log }],
        actions: { restart: { type: 'command', command } },
        runbook: [{ cause: 'database-down', action: 'restart', allowSuspected: true }],
        verify: { passes: 1, every: '1s' },
      },
    },
  });
  // The fault lasts until the action has begun, so that the recheck still finds it.
  const mendOnceStarted = (id) =>
    expect.poll(async () => (healthy = Boolean((await api.incident(id)).action)), { timeout: 60_000 }).toBe(true);

  const alarm = eventBridge('shop', 'ALARM', { reason: 'Authorization: Bearer Zq81alarm' });
  const [{ incident: id }] = (await api.deliverAlarm(alarm)).alerts;
  const { proposal } = await proposed(id);
  expect(proposal.target).toContain('--password [redacted]');
  await api.decide(id, { decision: 'approve', digest: proposal.digest });
  await mendOnceStarted(id);
  expect(await closed(id)).toMatchObject({ service: 'shop', status: 'resolved' });

  const kept = JSON.stringify([await api.log(id), notices, errors]);
  expect(notices.length).toBeGreaterThan(0);
  expect(kept).toContain('postgres://app:[redacted]@db/shop with [redacted]');
  expect(kept).not.toContain('Zq81');
});
