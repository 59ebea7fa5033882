import { EventEmitter, once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { alarmEvent } from '../support/alarm-event.ts';
import { failingService, inScratchFolder, listen, median, row, timed, withServe } from './measuring.ts';

const WARM_UP = 3;
const RUNS = 20;

/** From posting an alarm until the webhook has the approval request, beside a script that only runs the probes. */
export const measureLatency = () =>
  inScratchFolder(async (folder) => {
    const notices = new EventEmitter();
    const url = await listen(async (request, response) => {
      if (request.url === '/slow') await sleep(500);
      if (request.url === '/hook') await json(request).then((notice) => notices.emit(notice.kind, notice));
      response.writeHead(request.url === '/down' ? 503 : 200).end();
    });
    const log = join(folder, 'api.log');
    await writeFile(log, 'INFO GET /health 200\nERROR GET /orders 503 upstream failed\n'.repeat(500));
    const endpoints = ['/health', '/slow', '/down'].map((path) => ({ url: url + path }));
    const shop = failingService('shop', url, { endpoints, logs: [{ file: log }] });
    const probes = () =>
      Promise.all([
        readFile(log),
        ...[...endpoints, shop.dependencies.backend].map((one) => fetch(one.url).then((answer) => answer.text())),
      ]);

    const [own, bare] = [[], []];
    await withServe(folder, { services: { shop }, notify: [{ type: 'webhook', url: `${url}/hook` }] }, async (api) => {
      for (let run = 0; run < WARM_UP + RUNS; run++) {
        bare.push(await timed(probes));
        const asked = once(notices, 'approval-requested');
        own.push(await timed(() => Promise.all([api.deliverAlarm(alarmEvent(`shop/${run}`)), asked])));
        const [{ incident }] = await asked;
        // A rejected fix would not be proposed again, so the incident is ended by a take-over.
        await api.takeOver(incident.id);
        while (!(await api.incident(incident.id)).closed) await sleep(50);
        await api.release(incident.id);
      }
    });
    const [ownMs, bareMs] = [own, bare].map((times) => Math.round(median(times.slice(WARM_UP))));
    return [row('Alarm to approval request', ownMs / bareMs, 1.12, `${ownMs} ms against ${bareMs} ms`)];
  });
