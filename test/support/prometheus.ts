import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from './pizarra.ts';
import { findProgram } from './programs.ts';

export const PROMETHEUS = findProgram('promtool') && findProgram('prometheus');

/** OpenMetrics text for a series' last `minutes`. `valueAt` gets how many seconds ago it is, and may give no value. */
export function history(series, valueAt, { minutes = 200, every = 15 } = {}) {
  const now = Math.floor(Date.now() / 1000);
  const lines = [];
  for (let ago = minutes * 60; ago >= 0; ago -= every) {
    const value = valueAt(ago);
    if (value !== undefined) lines.push(`${series} ${value} ${now - ago}`);
  }
  return lines.join('\n');
}

/** A real Prometheus on loopback, which starts with the `past` that it is given. `files` go in its folder, as JSON. */
export async function startPrometheus({ past = [], config = {}, files = {}, flags = [] }) {
  const cwd = mkdtempSync(join(tmpdir(), 'pizarra-prometheus-'));
  for (const [name, content] of Object.entries({ 'prometheus.yml': config, ...files })) {
    writeFileSync(join(cwd, name), JSON.stringify(content));
  }
  writeFileSync(join(cwd, 'past.txt'), [...past, '# EOF\n'].join('\n'));
  execFileSync(findProgram('promtool'), ['tsdb', 'create-blocks-from', 'openmetrics', 'past.txt', 'data'], { cwd });

  const own = ['config.file=prometheus.yml', 'storage.tsdb.path=data', 'web.listen-address=127.0.0.1:0'];
  const args = [...own, 'web.external-url=http://127.0.0.1', ...flags].map((flag) => `--${flag}`);
  const child = spawn(PROMETHEUS, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(cwd, { recursive: true, force: true });
  };
  try {
    await eventually(() => expect(log).toMatch(/Listening on.*ready to receive|ready to receive.*Listening on/s));
  } catch (error) {
    await stop();
    throw error;
  }
  return { host: /Listening on.*address=(127\.0\.0\.1:\d+)/.exec(log)[1], stop };
}
