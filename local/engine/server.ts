import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Caller } from '../../functions/api/caller.ts';
import { consoleFiles } from '../../functions/api/console-files.ts';
import { sameSecret } from '../../functions/api/same-secret.ts';
import { localSlackEndpoint } from '../../functions/slack/local-endpoint.ts';
import { SLACK_PATH } from '../../shared/contract/gateway.ts';
import { codeOf, messageOf, Refusal } from '../../shared/errors.ts';
import { builtPath } from '../built.ts';
import { storageFailure, writeAtomically } from './data-folder.ts';
import { type Engine, type EngineProps, startEngine } from './engine.ts';
import { loadAllFunctions } from './functions.ts';
import { machineUser } from './local-callers.ts';
import { serverFilePath } from './server-file.ts';

const USUAL_PORT = 7420;
const SWEEP_EVERY_MS = 15_000;

export interface LocalServer {
  readonly url: string;
  readonly token: string;
  readonly engine: Engine;
  /** Signs in. The token is in the fragment, which a browser sends nowhere. */
  consoleLink(incident?: string): string;
  /** Whether a browser has loaded the console from this server. */
  consoleWasOpened(): boolean;
  stop(): Promise<void>;
}

/** The engine, with its API and console on loopback. Without a port it takes the usual one, or else any. */
export async function startServer(props: Omit<EngineProps, 'consoleUrl'> & { port?: number }): Promise<LocalServer> {
  let answer = async (_request: Request) => refuse(503, 'Pizarra is starting.');
  const http = createServer(getRequestListener((request) => answer(request)));
  const port = await listen(http, props.port);
  const url = `http://127.0.0.1:${port}`;
  const engine = await startEngine({ ...props, consoleUrl: url }).catch((error: unknown) => {
    http.close();
    throw error;
  });

  const token = randomBytes(32).toString('base64url');
  const { alarmSecret, agentSecret } = props.config.api;
  const callers: [string | undefined, Caller][] = [
    [token, machineUser(props.config)],
    [alarmSecret, { name: 'The alarm secret', may: new Set(['alarm']) }],
    [agentSecret, { name: 'The agent secret', may: new Set(['report']) }],
  ];
  const pages = consoleFiles({ folder: builtPath('console'), signIn: { kind: 'token' } });
  const slack = localSlackEndpoint(engine.runtime);
  let opened = false;
  answer = async (request) => {
    const { pathname } = new URL(request.url);
    // Slack comes through a tunnel, under the tunnel's name, and shows a signature instead of a token.
    if (request.method === 'POST' && pathname === SLACK_PATH) return slack.fetch(request);
    if (!isFromThisMachine(request)) return refuse(403, 'Pizarra answers only to its own loopback address and pages.');
    opened ||= pathname === '/console.json';
    if (!pathname.startsWith('/api/')) return pages.fetch(request);
    const bearer = /^Bearer (.+)$/i.exec(request.headers.get('Authorization') ?? '')?.[1] ?? '';
    return engine.fetch(request, callers.find(([secret]) => secret && sameSecret(secret, bearer))?.[1]);
  };

  // Now, so that the first alarm does not wait for it.
  await loadAllFunctions();
  for (const incident of engine.unfinished()) engine.resume(incident);
  let sweeping = engine.sweep();
  const sweeper = setInterval(() => {
    sweeping = sweeping.then(engine.sweep);
  }, SWEEP_EVERY_MS);
  const file = serverFilePath(props.dataFolder);
  async function stop(): Promise<void> {
    clearInterval(sweeper);
    rmSync(file, { force: true });
    http.close().closeAllConnections();
    await engine.stop();
  }
  try {
    writeAtomically(file, { url, token, pid: process.pid });
  } catch (error) {
    await stop();
    throw storageFailure(props.dataFolder, error);
  }
  const consoleLink = (id?: string) => `${url}/#token=${token}${id ? `&incident=${id}` : ''}`;
  return { url, token, engine, stop, consoleLink, consoleWasOpened: () => opened };
}

async function listen(http: Server, port: number | undefined): Promise<number> {
  try {
    await once(http.listen(port ?? USUAL_PORT, '127.0.0.1'), 'listening');
    return (http.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined && codeOf(error) === 'EADDRINUSE') return listen(http, 0);
    throw new Refusal(409, `Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
}

/** Host stops a rebound DNS name, and Origin another site's page. Any port will do, for a tunnel's sake. */
function isFromThisMachine({ headers }: Request): boolean {
  const host = headers.get('Host') ?? '';
  const origin = headers.get('Origin');
  return /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host) && (origin === null || origin === `http://${host}`);
}

function refuse(status: number, error: string): Response {
  return Response.json({ error }, { status });
}
