import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { commandAction } from '../../../functions/actions/command.ts';
import { sampleProcess } from '../../../functions/probes/process-sample.ts';
import { scratchFolder } from '../../support/pizarra.ts';

const SOON = { timeout: 30_000 };
const UNTIL_RELEASED = [
  'sh',
  '-c',
  'echo $$ >> runs; until [ -e release ] || [ ! -e runs ]; do sleep 0.05; done; exit 7',
];

function arrange(command, more) {
  const folder = scratchFolder();
  const config = { type: 'command', command, cwd: folder, timeout: 60_000, ...more };
  const action = commandAction(config);
  const context = (extra) => ({
    incident: 'i-1',
    startedAt: new Date(),
    now: new Date(),
    workFolder: folder,
    signal: new AbortController().signal,
    ...extra,
  });
  const poll = (extra) => action.poll({}, context(extra));
  const ended = (progress) => (progress.result === 'running' ? sleep(100).then(poll).then(ended) : progress);
  const start = (extra) => action.start({ parameters: { command: ['[redacted]'] } }, context(extra));
  const path = (name) => join(folder, name);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : '');
  return { action, config, folder, path, read, start, poll, run: () => start().then(ended) };
}

describe('the command action', () => {
  it('runs the configured arguments with no shell, and keeps no unredacted output', async () => {
    const { action, run, read } = arrange(['echo', '$HOME; touch x', "it's"]);
    expect((await action.plan({})).target).toBe(`echo '$HOME; touch x' 'it'\\''s'`);
    expect(await run()).toEqual({ result: 'succeeded', detail: expect.stringContaining("$HOME; touch x it's") });
    expect(read('command-i-1/output')).toBe('');
  });

  it.each([
    [['sh', '-c', 'echo no space >&2; exit 3'], {}, 'sh exited with status 3: no space'],
    [['sh', '-c', 'kill -9 $$'], {}, 'ended by SIGKILL'],
    [['sh', '-c', 'seq 100000; exit 1'], {}, /its output ends: …\d+\n[\d\n]{1,1500}100000$/],
    [['no-such-program'], {}, 'no-such-program was not found'],
    [['./'], {}, 'may not be run'],
    [[''], {}, 'could not be started'],
    [['true'], { cwd: '/no/such/folder' }, '/no/such/folder, does not exist'],
  ])('reports the failure of %j', async (command, more, words) => {
    const { result, detail } = await arrange(command, more).run();
    expect(result).toBe('failed');
    expect(detail).toMatch(words);
  });

  it('does not wait for a daemon that holds its output, nor end it', async () => {
    const { run, read } = arrange(['sh', '-c', 'sleep 60 & echo $! > daemon']);
    expect((await run()).result).toBe('succeeded');
    const daemon = Number(read('daemon'));
    onTestFinished(() => void process.kill(daemon));
    expect(await sampleProcess(daemon)).toMatchObject({ state: 'running' });
  });

  it('stops a command at its timeout, with what it started', async () => {
    const { run, read } = arrange(['sh', '-c', 'sleep 60 & echo $! > inner; wait'], { timeout: 1000 });
    expect(await run()).toEqual({ result: 'failed', detail: expect.stringContaining('timeout of 1 s') });
    await expect.poll(() => sampleProcess(Number(read('inner'))), SOON).toBeUndefined();
  });

  it('waits for a command whose engine was killed inside start, and never runs it again', async () => {
    const { config, folder, path, read, poll, start } = arrange(UNTIL_RELEASED);
    const context = `{ incident: 'i-1', workFolder: ${JSON.stringify(folder)}, signal: new AbortController().signal }`;
    const script = `import { commandAction } from './functions/actions/command.ts';
      await commandAction(${JSON.stringify(config)}).start({}, ${context});`;
    const engine = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], { detached: true });
    await expect.poll(() => read('runs'), SOON).not.toBe('');
    process.kill(-engine.pid, 'SIGKILL');
    await once(engine, 'exit');

    expect(await poll({ startedAt: new Date(0) })).toEqual({ result: 'running' });
    expect(await start()).toEqual({ result: 'running' });
    writeFileSync(path('release'), '');
    await expect.poll(poll, SOON).toEqual({ result: 'failed', detail: 'sh exited with status 7' });
    expect(read('runs').trim().split('\n')).toHaveLength(1);
  });

  it('follows the command when its supervisor is killed too, and calls the outcome unknown', async () => {
    const { path, read, poll, start } = arrange(UNTIL_RELEASED);
    await start({ signal: AbortSignal.abort() });
    await expect.poll(() => read('command-i-1/child'), SOON).not.toBe('');
    const supervisor = Number(read('command-i-1/claim'));
    process.kill(supervisor, 'SIGKILL');
    await expect.poll(() => sampleProcess(supervisor), SOON).toBeUndefined();
    expect(await poll()).toEqual({ result: 'running' });
    writeFileSync(path('release'), '');
    await expect.poll(poll, SOON).toMatchObject({ result: 'unknown' });
  });

  it('gives up on a command that never began, which then cannot begin', async () => {
    const { path, poll, run } = arrange(['touch', 'ran']);
    expect(await poll()).toEqual({ result: 'running' });
    expect((await poll({ startedAt: new Date(0) })).result).toBe('refused');
    expect((await run()).result).toBe('refused');
    expect(existsSync(path('ran'))).toBe(false);
  });
});

describe("a command's undo", () => {
  const PASSWORD = 'PGPASSWORD=hunter2-vermilion';

  it('is shown whole and redacted before the approval, and a command with none says so', async () => {
    const long = 'x'.repeat(300);
    const { action } = arrange(['./drain'], { undo: ['env', PASSWORD, './undrain', long, 'two words'] });
    const summary = `Run env PGPASSWORD=[redacted] ./undrain ${long} 'two words'`;
    expect((await action.plan({})).undo).toEqual({ possible: true, summary });
    const plain = arrange(['./drain']).action;
    expect([(await plain.plan({})).undo.possible, plain.reverse]).toEqual([false, undefined]);
  });

  it("runs in the command's folder, and is not taken for the run before it", async () => {
    const { action, run, folder, read } = arrange(['sh', '-c', 'echo drained >> log; exit 1'], {
      undo: ['sh', '-c', 'echo undrained >> log'],
    });
    expect((await run()).result).toBe('failed');
    const undo = action.reverse(await action.plan({}));
    const plan = await undo.plan({});
    expect([plan.target, plan.undo.possible]).toEqual(["sh -c 'echo undrained >> log'", false]);
    const [startedAt, signal] = [new Date(), new AbortController().signal];
    const context = { incident: 'i-2', startedAt, now: startedAt, workFolder: folder, signal };
    await undo.start(plan, context);
    await expect.poll(async () => (await undo.poll(plan, context)).result, SOON).toBe('succeeded');
    expect(read('log')).toBe('drained\nundrained\n');
  });
});
