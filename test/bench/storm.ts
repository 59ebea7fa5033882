import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { alarmEvent } from '../support/alarm-event.ts';
import { startDatabase } from '../support/database.ts';
import { failingService, inParallel, inScratchFolder, listen, median, row, timed, withServe } from './measuring.ts';

const SERVICES = 50;
const ALARMS = 1000;
const SENDERS = 20;
const ROUNDS = 5;

async function barePuts() {
  const { client, tables, stop } = await startDatabase();
  const ms = await timed(async () => {
    for (let n = 0; n < ALARMS; n++) {
      const Item = { pk: { S: 'bench' }, sk: { S: `${n}` }, json: { S: JSON.stringify(alarmEvent('an alarm')) } };
      await client.send(new PutItemCommand({ TableName: tables.control, Item }));
    }
  });
  await stop();
  return ms;
}

/** Until the last alarm is answered and the last approval request has arrived. */
async function storm(api, names, notices) {
  const distinct = Array.from({ length: ALARMS / 2 }, (_, n) => alarmEvent(`${names[n % SERVICES]}/alarm-${n}`));
  // Each repeat comes up to some hundreds of places after its original.
  const events = distinct
    .flatMap((event, n) => [
      { event, place: n },
      { event, place: n + ((n * 37) % 200) },
    ])
    .sort((a, b) => a.place - b.place);
  const ms = await timed(async () => {
    await inParallel(events, SENDERS, ({ event }) => api.deliverAlarm(event));
    for (let waited = 0; notices.length < SERVICES && waited < 6000; waited++) await sleep(10);
  });

  const listed = (await api.list({ limit: 200 })).incidents.filter(({ service }) => names.includes(service));
  const incidents = await Promise.all(listed.map(({ id }) => api.incident(id)));
  assert.equal(incidents.length, SERVICES, 'incidents');
  assert.equal(incidents.flatMap((incident) => incident.alerts).length, ALARMS / 2, 'alerts kept');
  assert.deepEqual(
    notices
      .splice(0)
      .map((notice) => notice.thread)
      .sort(),
    incidents.map(({ id }) => id).sort(),
    'one notice each',
  );
  return ms;
}

/** Two storms on different services: the first meets a `serve` that has just started, and the second a warm one. */
async function twoStorms(folder) {
  const notices = [];
  const hook = await listen(async (request, response) => response.end(`${notices.push(await json(request))}`));
  const names = Array.from({ length: 2 * SERVICES }, (_, n) => `s${n}`);
  const services = {};
  for (const name of names)
    services[name] = failingService(name, await listen((_request, response) => response.writeHead(503).end()));
  return withServe(folder, { services, notify: [{ type: 'webhook', url: hook }] }, async (api) => ({
    cold: await storm(api, names.slice(0, SERVICES), notices),
    warm: await storm(api, names.slice(SERVICES), notices),
  }));
}

export async function measureStorm() {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push({ bare: await barePuts(), ...(await inScratchFolder(twoStorms)) });
  const [bare, warm, cold] = ['bare', 'warm', 'cold'].map((kind) =>
    Math.round(median(rounds.map((round) => round[kind]))),
  );
  return [
    row('Storm, warm', warm / bare, 3, `${warm} ms against ${bare} ms; 50 incidents, 500 alerts kept, 50 notices`),
    row('Storm, just started', cold / bare, 4, `${cold} ms against the same warm puts`),
  ];
}
