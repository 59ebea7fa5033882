import { get, STATUS_CODES } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { messageOf } from '../../../shared/errors.ts';
import type { Fault, ServiceSettings } from '../service-settings.ts';

const MAX_DELAY_MS = 5000;
/** An order's page is built in this many turns of the event loop: no time at all, unless something hogs it. */
const RENDER_TURNS = 125;

type Route = (query: URLSearchParams) => Promise<unknown>;
type Log = (level: string, message: string) => void;

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function createRoutes(
  settings: ServiceSettings,
  uses: readonly (() => Promise<unknown>)[],
  log: Log,
): Map<string, Route> {
  const faults = new Set<string>();
  const has = (fault: Fault) => faults.has(fault);
  const query = createDatabase(settings.databaseUrl, log, () => has('leak-connections'));

  const routes: Record<string, Route> = {
    async '/health'() {
      if (has('throttle')) throw new HttpError(429, 'rate limit exceeded');
      return { status: 'ok' };
    },

    async '/slow'(parameters) {
      const delay = parameters.get('delay_ms') ?? '1000';
      if (!/^\d{1,4}$/.test(delay) || Number(delay) > MAX_DELAY_MS) {
        throw new HttpError(400, `delay_ms must be a whole number from 0 to ${MAX_DELAY_MS}`);
      }
      return sleep(Number(delay), { delayMs: Number(delay) });
    },

    async '/error'() {
      throw new Error('this path always fails');
    },

    async '/database'() {
      await query('INSERT INTO visits DEFAULT VALUES');
      return { database: 'ok' };
    },

    async '/orders'(parameters) {
      if (has('placeholder')) return { orders: [{ id: 0, item: 'placeholder' }] };
      if (has('slow')) await sleep(2500);
      for (const [name, port] of Object.entries(settings.calls ?? {})) await call(name, port);
      for (const use of uses)
        await use().catch((error: unknown) => Promise.reject(new HttpError(503, messageOf(error))));
      const orders = await query('SELECT id, item FROM orders ORDER BY id LIMIT 10');
      for (let turn = 0; turn < RENDER_TURNS; turn++) await nextTurn();
      const homeless = has('bug') || (settings.buggyRelease && Number(parameters.get('customer')) % 20 === 7);
      const customer = JSON.parse(homeless ? '{}' : '{"address": {"city": "Lima"}}');
      return { orders, shipTo: customer.address.city };
    },

    async '/fault'(parameters) {
      faults.add(parameters.get('name') ?? '');
      if (has('spin')) void spin();
      if (has('leak-memory')) void leakMemory();
      return { faults: faults.size };
    },
  };
  return new Map(Object.entries(routes));
}

function createDatabase(connectionString: string | undefined, log: Log, leaks: () => boolean) {
  const pool = new Pool({
    connectionString,
    application_name: 'checkout',
    max: 4,
    connectionTimeoutMillis: 1500,
    idleTimeoutMillis: 0,
  });
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', (error) => log('WARN', `database connection: ${error.message}`)));

  return async (sql: string) => {
    if (!connectionString) throw new HttpError(404, 'this service has no database');
    try {
      const client = await pool.connect();
      return (await client.query(sql).finally(() => leaks() || client.release())).rows;
    } catch (error) {
      throw new HttpError(503, `database query failed: ${messageOf(error)}`);
    }
  };
}

function call(name: string, port: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (reason: string) => reject(new HttpError(502, `call to ${name} failed: ${reason}`));
    get({ host: '127.0.0.1', port, path: '/health', agent: false }, (response) => {
      const { statusCode = 0 } = response.resume();
      if (statusCode === 200) resolve();
      else fail(`${statusCode} ${STATUS_CODES[statusCode]}`);
    }).on('error', (error) => fail(error.message));
  });
}

async function spin(): Promise<never> {
  for (;;) {
    for (const until = performance.now() + 20; performance.now() < until; );
    await nextTurn();
  }
}

async function leakMemory(): Promise<never> {
  const kept: number[][] = [];
  for (;;) {
    await nextTurn();
    kept.push(new Array(100_000).fill(kept.length));
  }
}
