import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { eventually, pizarra, scratchFolder, spawnPizarra } from '../support/pizarra.ts';
import { shopFolder } from '../support/shop-folder.ts';

it('takes an incident from alarm to audit, one command after another, with no server', async () => {
  const { town, run, write } = await shopFolder();
  const delivery = await run('alarm', write('alarm.json', alarmEvent('shop')), '--json');
  const { incident: id } = delivery.json().alerts[0];
  expect(delivery.json()).toMatchObject({
    source: 'cloudwatch',
    alerts: [{ name: 'shop', state: 'firing', service: 'shop' }],
  });
  expect(delivery.stderr).toContain('Diagnosis: dependency-down (confirmed)');
  expect(town.notices).toHaveLength(1);
  expect((await run('list', '--json')).json()).toMatchObject([
    { id, status: 'awaiting-approval', proposal: { action: 'restart' } },
  ]);

  expect(await run('approve', id)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  const approved = await run('approve', id, '--yes', '--json');
  expect([approved.code, approved.json().status, town.runs()]).toEqual([0, 'resolved', 1]);
  expect(await run('reject', id, '--reason', 'late')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already approved'),
  });

  expect((await run('log', id, '--field', 'proposal', '--json')).json()).toMatchObject([{ writer: 'consult_runbook' }]);
  const log = (await run('log', id, '--json')).json();
  expect((await run('audit', '--file', write('log.json', log), '--json')).json()).toEqual({
    ok: true,
    firstBadSeq: null,
    count: log.length,
    lastHash: log.at(-1).hash,
  });
  expect((await run('audit', id)).stdout).toContain(`${log.length} entries, last hash ${log.at(-1).hash}`);
  const forged = await run('audit', '--file', write('forged.json', log.with(4, { ...log[4], value: 'x' })), '--json');
  expect([forged.code, forged.json().firstBadSeq]).toEqual([1, 5]);
});

it('closes a proposal that expired between two commands', async () => {
  const { run, town } = await shopFolder({ approval: { expiresAfter: '3s' } });
  const { id, proposal } = (await run('investigate', 'shop', '--json')).json();
  await expect.poll(() => Date.now() > Date.parse(proposal.expiresAt), { timeout: 5000 }).toBe(true);
  expect((await run('show', id, '--json')).json()).toMatchObject({ status: 'expired', closed: true });
  expect(town.notices.at(-1).incident.status).toBe('expired');
});

it('shows what came of an alarm that has cleared, and not the proposal that it withdrew', async () => {
  const { town, run, write } = await shopFolder();
  await run('alarm', write('alarm.json', alarmEvent('shop')));
  town.mend();
  const { stderr } = await run('alarm', write('alarm.json', alarmEvent('shop', 'OK')));
  expect(stderr).toContain('on shop: recovered');
  expect(stderr).not.toContain('pizarra approve');
});

it('says how to go on with an incident whose command was interrupted', async () => {
  const { town, cwd, run } = await shopFolder({ verify: { passes: 4, every: '1s' } });
  const { id } = (await run('investigate', 'shop', '--json')).json();
  const { child, done } = spawnPizarra(['approve', id, '--yes'], { cwd });
  await eventually(() => expect(town.runs()).toBe(1));
  child.kill('SIGINT');
  await done;
  expect((await run('list')).stderr).toContain('"pizarra investigate shop"');
  const resumed = await run('investigate', 'shop', '--json');
  expect([resumed.json().id, resumed.json().status, town.runs()]).toEqual([id, 'resolved', 1]);
  expect(resumed.stderr).not.toContain('interrupted');
});

it('lets commands on one folder take turns', async () => {
  const { run, write } = await shopFolder();
  const file = write('alarm.json', alarmEvent('shop'));
  const answers = await Promise.all([1, 2, 3].map(() => run('alarm', file, '--json')));
  expect(new Set(answers.map((answer) => answer.json().alerts[0].incident)).size).toBe(1);
});

it("keeps an alarm's control characters away from the terminal", async () => {
  const { run, write } = await shopFolder();
  const file = write('alarm.json', alarmEvent('shop \u001b[2J\u009b31m\u0007\nfake line'));
  for (const { stdout, stderr } of [await run('alarm', file), await run('alarm', file, '--json')]) {
    expect(stdout).toContain('fake line');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|^fake line/mu);
  }
});

it.each([
  [['frobnicate'], 2, /unknown command/],
  [['list', '--limit', '0'], 2, /whole number from 1/],
  [['investigate', 'shop', '--since', '03/01/2026'], 2, /Give a time such as/],
  [['investigate', 'shop'], 2, /pizarra\.yaml/],
  [['alarm', 'missing.json'], 2, /missing\.json: there is no such file/],
  [['show', 'nothing'], 1, /There is no incident "nothing"/],
])('explains %j without a stack trace, and leaves no data behind', async (args, code, message) => {
  const cwd = scratchFolder();
  const answer = await pizarra(args, { cwd });
  expect(answer).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(answer.stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(join(cwd, '.pizarra'))).toBe(false);
});

it('refuses data of a newer format, and leaves it as it is', async () => {
  const cwd = scratchFolder();
  const file = join(cwd, '.pizarra', 'format.json');
  mkdirSync(join(cwd, '.pizarra'));
  writeFileSync(file, '{"version":2}');
  expect(await pizarra(['list'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/format 2.*Upgrade/),
  });
  expect([readFileSync(file, 'utf8'), existsSync(join(cwd, '.pizarra', 'database'))]).toEqual(['{"version":2}', false]);
});
