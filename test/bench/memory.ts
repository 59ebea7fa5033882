import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { alarmEvent } from '../support/alarm-event.ts';
import { failingService, inParallel, inScratchFolder, listen, row, withServe } from './measuring.ts';

const WARM_UP = 20_000;
const READS = 100_000;
const BATCH = 2000;

const residentMb = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** What an open console asks for, in turn. The heap swells and shrinks, so each end is the least of several samples. */
async function growth(api, pid) {
  const [{ incident }] = (await api.deliverAlarm(alarmEvent('shop/down'))).alerts;
  while ((await api.incident(incident)).status !== 'awaiting-approval') await sleep(50);
  const reads = [() => api.list(), () => api.incident(incident), () => api.list({ needs: 'person' }), api.unheard];
  const batch = Array.from({ length: BATCH }, (_, n) => reads[n % reads.length]);
  const samples = [];
  while (samples.length * BATCH < WARM_UP + READS) {
    await inParallel(batch, 8, (read) => read());
    samples.push(residentMb(pid));
  }
  const warm = WARM_UP / BATCH;
  return [samples.slice(warm - 5, warm), samples.slice(-5)].map((some) => Math.round(Math.min(...some)));
}

export async function measureMemory() {
  const url = await listen((_request, response) => response.writeHead(503).end());
  const config = { services: { shop: failingService('shop', url) } };
  const [before, after] = await inScratchFolder((folder) => withServe(folder, config, growth));
  return [row('Growth of serve, in MB', after - before, 20, `${before} MB when warm, ${after} MB 100,000 reads later`)];
}
