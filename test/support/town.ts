import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './pizarra.ts';

/**
 * Many small services on loopback, for tests of the workflow that need no database. A service fails while
 * its backend is down; a backend is down until its file exists; the fix is a real command that makes the file.
 */
export async function startTown(backends = ['db']) {
  const folder = scratchFolder();
  /** Every notice that arrived, and those of them that were answered with 200. */
  const notices = [];
  const delivered = [];
  /** `hang` leaves every request unanswered. `failing` holds the names of the channels that answer 500. */
  const hook = { status: 200, hang: false, failing: new Set() };
  const upFile = (backend) => join(folder, `${backend}.up`);
  const answer = async (request, response) => {
    if (hook.hang) return;
    const [, kind, name] = request.url.split('/');
    if (kind === 'hook') response.statusCode = take(JSON.parse(await text(request)), name);
    else response.statusCode = kind === 'health' || existsSync(upFile(name)) ? 200 : 503;
    response.end();
  };
  function take(notice, channel) {
    const status = hook.failing.has(channel) ? 500 : hook.status;
    notices.push(notice);
    if (status === 200) delivered.push({ ...notice, channel, receivedAt: Date.now() });
    return status;
  }
  async function listen() {
    const server = createServer(answer);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }
  const url = await listen();
  // A resource is known by its address, so each backend has a port of its own.
  const addresses = Object.fromEntries(await Promise.all(backends.map(async (backend) => [backend, await listen()])));

  return {
    folder,
    url,
    hook,
    notices,
    delivered,
    notify: [{ type: 'webhook', url: `${url}/hook` }],
    channel: (name) => ({ type: 'webhook', url: `${url}/hook/${name}` }),
    mend: (backend = 'db') => writeFileSync(upFile(backend), ''),
    isUp: (backend = 'db') => existsSync(upFile(backend)),
    spoil: (backend = 'db') => rmSync(upFile(backend), { force: true }),
    runs(backend = 'db') {
      const file = join(folder, `${backend}.runs`);
      return existsSync(file) ? readFileSync(file, 'utf8').length : 0;
    },
    /** `fix` is the shell text that follows the counting of a run. */
    service: ({ backend = 'db', fix = `: > ${backend}.up`, ...more } = {}) => ({
      endpoints: [{ url: `${url}/health` }, { url: `${url}/orders/${backend}` }],
      dependencies: { backend: { type: 'http', url: `${addresses[backend]}/backend/${backend}` } },
      actions: { restart: { type: 'command', command: ['sh', '-c', `echo >> ${backend}.runs; ${fix}`], cwd: folder } },
      runbook: [{ cause: 'dependency-down', action: 'restart', notes: 'Look at the backend.' }],
      verify: { passes: 2, every: '1s', within: '30s' },
      ...more,
    }),
  };
}
