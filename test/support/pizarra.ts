import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { builtPath } from '../../local/built.ts';
import { connectionTo } from '../../local/engine/server-file.ts';
import { createClient } from '../../shared/contract/client.ts';
import { removeFolder } from './remove-folder.ts';

export const CLI = builtPath('cli', 'pizarra.js');

/** Waits for a condition, with room for a loaded machine. */
export const eventually = (check, timeout = 60_000) => vi.waitFor(check, { timeout, interval: 50 });

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pizarra-test-'));
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** Starts the built command, with no terminal. `done` gives its exit status and output. */
export function spawnPizarra(args, { cwd, env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  const done = once(child, 'close').then(([code]) => ({ code, ...output, json: () => JSON.parse(output.stdout) }));
  return { child, output, done };
}

export const pizarra = (args, options) => spawnPizarra(args, options).done;

/** Runs `pizarra serve` in a folder that has a pizarra.yaml, until the test ends. */
export async function serve(cwd, { args = [], env = {} } = {}) {
  const { child, output, done } = spawnPizarra(['serve', '--port', '0', ...args], { cwd, env });
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return done;
  };
  onTestFinished(() => stop());
  const ready = eventually(() => {
    const file = JSON.parse(readFileSync(join(cwd, '.pizarra', 'server.json'), 'utf8'));
    if (file.pid !== child.pid) throw new Error(`serve is not ready: ${output.stderr}`);
    return file;
  });
  const file = await Promise.race([
    ready,
    done.then(({ stderr }) => Promise.reject(new Error(`serve ended: ${stderr}`))),
  ]);
  return { ...file, api: createClient(connectionTo(file)), output, done, stop };
}
