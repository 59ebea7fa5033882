import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { connectionTo } from '../../local/engine/server-file.ts';
import { createClient } from '../../shared/contract/client.ts';
import { ground, onLinux } from '../support/demo-ground.ts';
import { CLI, eventually } from '../support/pizarra.ts';
import { describeWith, findProgram } from '../support/programs.ts';

describeWith("util-linux's script", onLinux && findProgram('script'), 'pizarra demo at a terminal', () => {
  async function atPrompt() {
    const { env, traces } = ground();
    const command = `exec '${process.execPath}' '${CLI}' demo`;
    const terminal = spawn('script', ['-qec', command, '/dev/null'], { env: { ...process.env, ...env } });
    onTestFinished(() => void terminal.kill());
    let screen = '';
    terminal.stdout.on('data', (text) => (screen += text));
    const ended = once(terminal, 'close').then(([code]) => ({ code, screen, traces: traces() }));
    await eventually(() => expect(screen).toContain('Approve restart-db? [y/N]'));
    const shows = (text) => eventually(() => expect(screen).toContain(text));
    return { screen, shows, type: (keys) => terminal.stdin.write(keys), ended };
  }

  it('asks, and acts on a yes', async () => {
    const { type, ended } = await atPrompt();
    type('y\r');
    expect(await ended).toEqual({ code: 0, screen: expect.stringContaining('The incident is resolved'), traces: [] });
  });

  it('follows a decision that a script makes through the API, and exits', async () => {
    const { screen, ended } = await atPrompt();
    const [, url, token, id] = /(http:\S+)\/#token=([\w-]+)&incident=([\w-]+)/.exec(screen);
    const body = JSON.stringify({ decision: 'reject', reason: 'not now', digest: /Digest: (\w+)/.exec(screen)[1] });
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
    await fetch(`${url}/api/incidents/${id}/decision`, { method: 'POST', headers, body });
    expect(await ended).toMatchObject({ code: 0, screen: expect.stringMatching(/is rejected.*not now/) });
  });

  it.each([
    ['approve', 'resolved', 'Enter', '\r'],
    ['reject', 'rejected', 'Ctrl-C', '\x03'],
  ])('keeps an open console up after %s, with the incident %s, until %s', async (decision, status, _key, keys) => {
    const { screen, shows, type, ended } = await atPrompt();
    const [, url, token, id] = /(http:\S+)\/#token=([\w-]+)&incident=([\w-]+)/.exec(screen);
    const api = createClient(connectionTo({ url, token }));
    await fetch(`${url}/console.json`);
    await api.decide(id, { decision, digest: /Digest: (\w+)/.exec(screen)[1] });
    await shows('Press Enter to end the demo.');
    expect(await api.incident(id)).toMatchObject({ status, closed: true });
    type(keys);
    expect(await ended).toMatchObject({ code: 0, traces: [] });
  });

  it('has cleared up by the time it exits on Ctrl-C', async () => {
    const { type, ended } = await atPrompt();
    type('\x03');
    expect(await ended).toMatchObject({ code: 130, traces: [] });
  });
});
