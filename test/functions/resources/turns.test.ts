import { connect, createServer } from 'node:net';
import { expect, it } from 'vitest';
import { probeTurns } from '../../../functions/storage/partitions.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { listening } from '../../support/looks.ts';
import { runOutage } from '../../support/outage.ts';
import { describeWithPostgres } from '../../support/postgres.ts';

describeWithPostgres('a database that fifteen services share', (postgres) => {
  it('is looked at by two of them at a time, and by each', async () => {
    const seen = { now: 0, most: 0, all: 0 };
    // A distant server, on which probes that start together would all overlap.
    const relay = createServer((client) => {
      seen.all++;
      seen.most = Math.max(seen.most, ++seen.now);
      const server = connect(postgres.port, '127.0.0.1').on('error', () => {});
      server.once('end', () => seen.now--).pipe(client);
      setTimeout(() => client.pipe(server), 100);
    });
    const url = `${postgres.url('monitor').replace(`:${postgres.port}/`, `:${await listening(relay)}/`)}?sslmode=disable`;
    const names = Array.from({ length: 15 }, (_, n) => `service-${n}`);
    const services = Object.fromEntries(
      names.map((name) => [name, { dependencies: { db: { type: 'postgres', url } } }]),
    );
    const run = await runEngine({ services });

    const { alerts } = await run.api.deliverAlarm(names.map((name) => alarmEvent(name)));
    for (const { incident } of alerts) {
      expect((await run.closed(incident)).evidence).toContainEqual(
        expect.objectContaining({ id: 'dependency:db', ok: true }),
      );
    }
    expect([seen.all, seen.most]).toEqual([15, 2]);
  });
});

it('takes over the turn of a probe that crashed, and gives its own back', async () => {
  const run = await runOutage(['a', 'b', 'c']);
  const turns = probeTurns(run.engine.runtime.control);
  const { host } = new URL(run.input.services.a.dependencies.backend.url);
  for (const turn of [0, 1]) await turns.put(`${host} ${turn}`, { taker: 'gone', at: run.clock.now().toISOString() });
  run.clock.skip(1);
  expect((await run.raise('a')).status).toBe('awaiting-approval');
  expect(await turns.list()).toHaveLength(1);
});
