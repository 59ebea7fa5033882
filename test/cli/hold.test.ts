import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { pizarra, scratchFolder } from '../support/pizarra.ts';
import { startTown } from '../support/town.ts';

it('with no serve, retries a notice at the next command, and takes and releases a hold', async () => {
  const town = await startTown();
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'pizarra.yaml'), JSON.stringify({ services: { shop: town.service() }, notify: town.notify }));
  const run = (...args) => pizarra(args, { cwd, input: JSON.stringify(alarmEvent('shop')) });

  town.hook.status = 404;
  const [{ incident: id }] = (await run('alarm', '-', '--json')).json().alerts;
  expect((await run('list')).stdout).toMatch(/Notices not delivered\n.*HTTP 404/);
  town.hook.status = 200;
  expect((await run('show', id)).stdout).toContain('approval-requested: delivered');

  expect((await run('take-over', id, '--for', '2h')).stdout).toMatch(
    /escalated\n.*is handling this.*\n.*holds it until/,
  );
  expect(await run('release', id, '--holder', 'nobody')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('held by'),
  });
  expect((await run('release', id)).stdout).toContain('Nobody holds it now.');
  expect(town.delivered.map(({ urgency }) => urgency)).toEqual(['page', 'settled']);
});
