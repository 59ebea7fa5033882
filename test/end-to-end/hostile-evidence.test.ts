import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { eventually, scratchFolder, serve } from '../support/pizarra.ts';
import { describeWith } from '../support/programs.ts';

const MB = 1024 * 1024;

async function hostileServer() {
  const chunk = Buffer.alloc(MB, 'x');
  const server = createServer((request, response) => {
    if (request.url === '/flood') Readable.from(Array(1024).fill(chunk)).pipe(response);
    if (request.url !== '/drip') return;
    const drip = setInterval(() => response.write('x'), 200);
    response.on('close', () => clearInterval(drip));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function hostileLogs(folder) {
  const word = (n) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');
  const logs = {
    'huge.log': '',
    'long-line.log': `ERROR ${'a '.repeat(5 * MB)}\n`,
    'binary.log': randomBytes(4 * MB),
    'distinct.log': Array.from({ length: 10_000 }, (_, n) => `ERROR ${word(n)}x failed in ${word(n * 7)}y\n`).join(''),
  };
  for (const [name, content] of Object.entries(logs)) writeFileSync(join(folder, name), content);
  // Sparse up to the part that is read, so that a gigabyte costs the test no disk.
  truncateSync(join(folder, 'huge.log'), 950 * MB);
  appendFileSync(join(folder, 'huge.log'), `\n${`INFO GET /orders 200 ${'served '.repeat(25)}\n`.repeat(400_000)}`);
  return Object.keys(logs).map((file) => ({ file }));
}

describeWith('/proc', existsSync('/proc/self/status'), 'serve, given every kind of hostile evidence at once', () => {
  it('ends the incident in under 300 MB, and says what it cut', async () => {
    const cwd = scratchFolder();
    const url = await hostileServer();
    const endpoints = ['/hang', '/drip', '/flood'].map((path) => ({ url: url + path, expect: { bodyIncludes: 'ok' } }));
    writeFileSync(
      join(cwd, 'pizarra.yaml'),
      JSON.stringify({ services: { shop: { endpoints, logs: hostileLogs(cwd) } } }),
    );
    const { api, pid } = await serve(cwd);

    const { id } = await api.investigate({ service: 'shop' });
    await eventually(async () => expect((await api.incident(id)).closed).toBe(true));
    const { status, evidence } = await api.incident(id);
    const of = (probe) => evidence.find((item) => item.probe === probe);
    expect(status).toBe('escalated');
    for (const probe of ['endpoint:/hang', 'endpoint:/drip'])
      expect(of(probe), probe).toMatchObject({ status: 'found', ok: false });
    for (const probe of ['endpoint:/flood', 'logs:huge.log', 'logs:long-line.log', 'logs:distinct.log']) {
      expect(of(probe).partial, probe).toBeTruthy();
    }
    expect(of('logs:binary.log')).toMatchObject({ status: 'failed', summary: expect.stringContaining('it is binary') });
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
    console.info(`serve's peak memory: ${Math.round(peakKb / 1024)} MB`);
    expect(peakKb / 1024).toBeLessThan(300);
  });
});
