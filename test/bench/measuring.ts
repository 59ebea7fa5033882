import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtPath } from '../../local/built.ts';
import { connectionTo } from '../../local/engine/server-file.ts';
import { createClient } from '../../shared/contract/client.ts';

export const quietLog = { info() {}, error: console.error, count() {} };

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** One line of the report. It holds if `value` is at most `target`. */
export const row = (what, value, target, detail) => ({ what, value, target, holds: value <= target, detail });

export async function inScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'pizarra-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs `work` on each item, so many at a time. */
export async function inParallel(items, width, work) {
  const queue = [...items];
  const worker = async () => {
    while (queue.length > 0) await work(queue.shift());
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** A loopback server that does not keep the benchmark from ending. */
export async function listen(answer) {
  const server = createServer(answer).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs the built `pizarra serve` as a process of its own, in `folder`. */
export async function withServe(folder, config, work) {
  writeFileSync(join(folder, 'pizarra.yaml'), JSON.stringify(config));
  const child = spawn(
    process.execPath,
    [...(process.env.BENCH_NODE_FLAGS?.split(' ') ?? []), builtPath('cli', 'pizarra.js'), 'serve', '--port', '0'],
    {
      cwd: folder,
      stdio: 'ignore',
    },
  );
  const ended = once(child, 'close');
  try {
    const file = join(folder, '.pizarra', 'server.json');
    while (!existsSync(file) && child.exitCode === null) await sleep(50);
    return await work(createClient(connectionTo(JSON.parse(readFileSync(file, 'utf8')))), child.pid);
  } finally {
    child.kill();
    await ended;
  }
}

/** A service whose dependency at `url` is down, with an action to propose for it. */
export const failingService = (name, url, more = {}) => ({
  alarms: [`${name}/*`],
  dependencies: { backend: { type: 'http', url: `${url}/down` } },
  endpoints: [{ url: `${url}/down` }],
  actions: { restart: { type: 'command', command: ['true'] } },
  runbook: [{ cause: 'dependency-down', action: 'restart' }],
  ...more,
});
