import { request } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from './clock.ts';

/** A little longer than the front server waits, so that its own error page is what a customer gets. */
const PATIENCE_MS = 7000;
/** The next customer does not wait longer than this for the one before. */
const GAP_MS = 150;
const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0';

export interface Visit {
  /** `:n` stands for 1 to 5, in turn. */
  readonly path: string;
  /** Makes it a POST with a body of this size. */
  readonly bytes?: number;
  /** How many come at once. */
  readonly copies?: number;
  /** The customer hangs up after this long, which is no failure of the shop. */
  readonly leavesAfterMs?: number;
}

export const ORDER: Visit = { path: '/orders', bytes: 20 };
export const SEARCH: Visit = { path: '/search?q=chalk' };

/** One minute of the shop's usual traffic. Only /health and /storefront are also endpoints that Pizarra checks. */
const USUAL: readonly Visit[] = [
  { path: '/health' },
  { path: '/storefront' },
  { path: '/products/:n' },
  { path: '/cart', bytes: 20 },
  SEARCH,
  { path: '/shipping' },
  ORDER,
  { path: '/products/:n' },
  { path: '/invoices/:n' },
  { path: '/photos', bytes: 6000 },
];

export interface Served {
  readonly requests: number;
  readonly failures: number;
}

export class Customers {
  private readonly turns = new Map<string, number>();

  constructor(
    private readonly port: number,
    private readonly clock: Clock,
  ) {}

  /** The usual traffic and these further visits, evenly spread over each of the lab's minutes. */
  async come(minutes: number, further: readonly Visit[] = []): Promise<Served> {
    const visits = [...USUAL, ...further];
    const answers: Promise<boolean[]>[] = [];
    for (let minute = 0; minute < minutes; minute++) {
      for (const visit of visits) {
        this.clock.skip(Math.round(60 / visits.length));
        const answer = this.send(visit);
        answers.push(answer);
        await Promise.race([answer, sleep(GAP_MS)]);
      }
    }
    const served = (await Promise.all(answers)).flat();
    return { requests: served.length, failures: served.filter((ok) => !ok).length };
  }

  /** Repeats visits in real time until the signal aborts, so that a probe meets the queue that they make. */
  async keepComing(visits: readonly Visit[], signal: AbortSignal): Promise<void> {
    do for (const visit of visits) void this.send(visit);
    while (await sleep(700, true, { signal }).catch(() => false));
  }

  /** Whether each copy of the visit was served. */
  send(visit: Visit): Promise<boolean[]> {
    return Promise.all(Array.from({ length: visit.copies ?? 1 }, () => this.sendOne(visit)));
  }

  /** What every public site gets: paths that do not exist, TLS on the plain port, and an upload that breaks off. */
  async scan(): Promise<void> {
    for (const path of ['/.env', '/wp-login.php', '/.git/config', '/admin', '/error.log', '/actuator/health']) {
      await this.send({ path, copies: 2 });
    }
    await this.sendRaw('\x16\x03\x01\x00\xf4\x01\x00\x00\xf0\x03\x03');
    await this.sendRaw('POST /photos HTTP/1.1\r\nHost: shop.example\r\nContent-Length: 5000\r\n\r\nxx');
  }

  private sendRaw(bytes: string): Promise<unknown> {
    const socket = connect(this.port, '127.0.0.1').end(bytes, 'latin1').resume();
    return new Promise((done) => socket.on('error', done).on('close', done));
  }

  private sendOne({ path, bytes, leavesAfterMs }: Visit): Promise<boolean> {
    const turn = this.turns.get(path) ?? 0;
    this.turns.set(path, turn + 1);
    const options = {
      host: '127.0.0.1',
      port: this.port,
      path: path.replace(':n', String((turn % 5) + 1)),
      method: bytes ? 'POST' : 'GET',
      headers: { 'user-agent': BROWSER, ...(bytes ? { 'content-type': 'application/octet-stream' } : {}) },
      agent: false,
      signal: AbortSignal.timeout(leavesAfterMs ?? PATIENCE_MS),
    };
    return new Promise((done) => {
      request(options, (answer) => answer.resume().on('close', () => done((answer.statusCode ?? 500) < 400)))
        .on('error', () => done(leavesAfterMs !== undefined))
        .end(bytes ? Buffer.alloc(bytes, 'x') : undefined);
    });
  }
}
