import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { alertGroup } from '../support/alarm-event.ts';
import { failingService, inScratchFolder, listen, median, row, withServe } from './measuring.ts';

const ALERTS = 5000;
const ROUNDS = 3;

/** User and system time, which Linux counts in hundredths of a second. */
function cpuSeconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** From the payload's arrival at a `serve` that has just started, until its request for approval has arrived. */
async function crowd(folder, alertOf) {
  let notices = 0;
  const hook = await listen((_request, response) => response.end(`${++notices}`));
  const services = {
    shop: failingService('shop', await listen((_request, response) => response.writeHead(503).end())),
  };
  return withServe(folder, { services, notify: [{ type: 'webhook', url: hook }] }, async (api, pid) => {
    const before = cpuSeconds(pid);
    await api.deliverAlarm(alertGroup(...Array.from({ length: ALERTS }, (_, n) => alertOf(n))));
    for (let waited = 0; notices === 0 && waited < 6000; waited++) await sleep(10);
    const seconds = cpuSeconds(pid) - before;
    assert.deepEqual([(await api.list()).incidents.length, notices], [1, 1], 'incidents and notices');
    return seconds;
  });
}

export async function measureCrowd() {
  const crowds = {
    'one name': (pod) => ({ alertname: 'shop/down', pod }),
    'all names': (n) => ({ alertname: `shop/${n}` }),
  };
  const rows = [];
  for (const [what, alertOf] of Object.entries(crowds)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await inScratchFolder((folder) => crowd(folder, alertOf)));
    rows.push(row(`5,000 alerts, ${what}`, median(times), 5, 'seconds of CPU; one incident, one notice'));
  }
  return rows;
}
