import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventually, pizarra, serve } from '../support/pizarra.ts';
import { startTown } from '../support/town.ts';

it('says that local mode knows one person, whose approvals never make two', async () => {
  const town = await startTown();
  const config = { services: { shop: town.service({ approval: { count: 2 } }) } };
  writeFileSync(join(town.folder, 'pizarra.yaml'), JSON.stringify(config));
  const run = (...args) => pizarra(args, { cwd: town.folder });
  const [{ api, output }, check] = await Promise.all([serve(town.folder), run('check')]);
  const warning = /Local mode knows one person.*shop \(2 different people\)/;
  expect(check.stdout).toMatch(warning);
  await eventually(() => expect(output.stderr).toMatch(warning));

  const { id } = await api.investigate({ service: 'shop' });
  await eventually(async () => expect((await api.incident(id)).approvalNote).toContain('knows one person'));
  const answer = expect.stringMatching(/1 of 2.*Local mode knows one person/s);
  expect(await run('approve', id, '--yes')).toMatchObject({ code: 0, stdout: answer });
  expect(await run('approve', id, '--yes')).toMatchObject({ code: 1, stderr: answer });
  expect([(await api.incident(id)).status, town.runs()]).toEqual(['awaiting-approval', 0]);
});
