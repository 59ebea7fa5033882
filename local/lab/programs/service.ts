// The lab's HTTP service. It logs to standard output, which the lab sends to a file.
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { LabClient, ServiceSettings } from '../service-settings.ts';
import { createRoutes, HttpError } from './service-routes.ts';

const settings: ServiceSettings = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const log = (level: string, message: string) => console.log(`${new Date().toISOString()} ${level} ${message}`);
const uses = Object.values(settings.uses ?? {}).map(async ({ kind, address }) => {
  const { connect }: { connect: LabClient } = await import(new URL(`clients/${kind}.mjs`, import.meta.url).href);
  return connect(address);
});
const routes = createRoutes(settings, await Promise.all(uses), log);

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const started = performance.now();
  const url = new URL(`http://lab${request.url}`);
  const answer = (status: number, body: unknown, level: string, remark = '') => {
    const took = Math.round(performance.now() - started);
    if (url.pathname !== '/fault') log(level, `${request.method} ${url.pathname} ${status} ${took}ms${remark}`);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  };
  try {
    const route = routes.get(url.pathname);
    if (!route) throw new HttpError(404, 'no such path');
    answer(200, await route(url.searchParams), 'INFO');
  } catch (error) {
    if (!(error instanceof HttpError)) {
      return answer(500, { error: 'internal error' }, 'ERROR', ` ${error instanceof Error ? error.stack : error}`);
    }
    answer(error.status, { error: error.message }, error.status < 500 ? 'WARN' : 'ERROR', ` ${error.message}`);
  }
}

const server = settings.tls ? createSecureServer(settings.tls, serve) : createServer(serve);
server.listen(settings.port, '127.0.0.1', () => log('INFO', `listening on port ${settings.port}`));
