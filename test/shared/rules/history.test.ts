import { describe, expect, it } from 'vitest';
import {
  access,
  ago,
  deployed,
  diagnosed,
  endpoint,
  errors,
  logs,
  logsOf,
  postgres,
  process,
  requests,
  times,
  verdict,
} from './cases.ts';

const up = endpoint('/health');
const failing = endpoint('/orders', 500);
const quiet = { firing: false };
const proxy = (words, count, until) =>
  logsOf(
    'error.log',
    errors(`${words}, request: "GET /orders HTTP/1.1", upstream: "http://127.0.0.1:8001/"`, count, until),
  );

const CUT = 'psycopg2.OperationalError: server closed the connection unexpectedly';
const OOM = "redis.exceptions.ResponseError: OOM command not allowed when used memory > 'maxmemory'.";
const BUG = 'TypeError: x is not a function';
const REFUSED = 'connect() failed (111: Connection refused) while connecting to upstream';
const DROPPED = 'upstream prematurely closed connection while reading response header from upstream';

describe('a fault that was mended is not blamed for the next', () => {
  const twice = access(
    requests('GET /orders', 500, 10, 80),
    requests('GET /orders', 200, 59, 21),
    requests('GET /orders', 500, 18, 3),
  );

  it.each([
    [
      'its route worked in between',
      [twice, logs(errors(CUT, 10, 80), errors('could not price it', 18, 3))],
      'application-error checkout confirmed',
    ],
    [
      'another error has taken over',
      [logs(errors(CUT, 10, 80), errors(OOM, 18, 3))],
      'cache-memory-full checkout suspected',
    ],
    [
      'neither has a date',
      [
        logs(
          times(10, () => CUT),
          times(4, () => OOM),
        ),
      ],
      'cache-memory-full checkout suspected',
    ],
    [
      'a release came in between',
      [twice, deployed(25), logs(errors(OOM, 10, 80), errors(BUG, 18, 3))],
      'bad-deploy checkout confirmed',
    ],
  ])('where %s', (_how, evidence, expected) => {
    expect(verdict([up, failing, postgres(), ...evidence])).toBe(expected);
  });

  it('nor counted in its share', () => {
    expect(diagnosed([up, twice]).summary).toContain('500 for 18 of the last 18');
  });

  it('but a reason stands beside the errors in unknown words that follow it', () => {
    const log = logs(errors('No space left on device', 3, 30), errors('could not price it', 18, 3));
    expect(verdict([up, failing, log])).toBe('disk-full checkout suspected');
  });

  it('and a failure to start is not held against a process that ran on after it', () => {
    const log = logs(errors("ModuleNotFoundError: No module named 'stock'", 1, 400), `${ago(380)} INFO Listening`);
    expect(verdict([endpoint('/health', 'refused'), process('gone'), log])).toBe('service-down checkout confirmed');
  });
});

describe('a good release is not rolled back', () => {
  const blip = proxy(REFUSED, 4, 196);

  it.each([
    ['for the requests that its restart cost', [blip]],
    [
      'though a route that met the restart has had no request since',
      [blip, access(requests('POST /pay', 502, 4, 196))],
    ],
  ])('%s', (_what, evidence) => {
    expect(verdict([up, postgres(), deployed(200), ...evidence], quiet)).toBe('no-fault checkout confirmed');
  });

  it.each([
    [
      'a suspended process',
      [endpoint('/health', 504), process('stopped'), access(requests('GET /orders', 504))],
      'service-down checkout confirmed',
    ],
    [
      'a killed process behind a health page',
      [up, endpoint('/orders', 502), process('gone'), proxy(REFUSED, 9, 1)],
      'service-down checkout confirmed',
    ],
    [
      'timeouts alone',
      [endpoint('/orders', 504), access(requests('GET /orders', 504))],
      'bad-deploy checkout suspected',
    ],
    ['errors that stopped minutes ago', [up, logs(errors(BUG, 20, 150))], 'no-fault checkout suspected'],
  ])('for %s', (_what, evidence, expected) => {
    expect(verdict([postgres(), deployed(200), ...evidence], quiet)).toBe(expected);
  });
});

describe('a service that hangs up on its proxy is not down', () => {
  const dropped = [up, endpoint('/orders', 502), process(), proxy(DROPPED, 9, 1)];
  const KILLED = 'Worker (pid:81) was sent SIGKILL! Perhaps out of memory?';

  it.each([
    [[BUG], 'application-error checkout confirmed'],
    [[KILLED], 'out-of-memory checkout suspected'],
    [['WORKER TIMEOUT (pid:81)', KILLED], 'service-slow checkout suspected'],
  ])('where it logs %j', (said, expected) => {
    expect(verdict([...dropped, logs(said.flatMap((line) => errors(line)).sort())])).toBe(expected);
  });
});

it('does not take an error for long over where its last line has no date', () => {
  expect(verdict([failing, logs(`${ago(5000)} ${OOM}`, `${ago(2)} INFO ready`, OOM)])).toBe(
    'cache-memory-full checkout suspected',
  );
});

it('takes any exception at the top level of a file, in a service that is down, for a failure to start', () => {
  const log = logs(
    'Traceback (most recent call last):',
    '  File "/srv/shop/app.py", line 9, in <module>',
    'ValueError: no',
  );
  const statics = access(requests('GET /static/shop.css', 200));
  expect(verdict([endpoint('/health', 502), log, statics])).toBe('crash-loop checkout confirmed');
});

describe('no all-clear is given', () => {
  const slugs = ['red-shoe', 'blue-hat', 'old-map', 'tin-cup'].flatMap((slug) =>
    requests(`GET /products/${slug}`, 500, 1),
  );

  it.each([
    [
      'the probe passes and requests with a query fail',
      [endpoint('/orders'), access(requests('GET /orders?page=2', 500))],
      'application-error',
    ],
    [
      'the probe passes and other ids fail',
      [endpoint('/orders/1'), access(requests('GET /orders/77', 500))],
      'application-error',
    ],
    ['each of many pages fails once', [up, access(slugs)], 'application-error'],
    ['clients give up on a route', [up, access(requests('POST /pay', 499, 12))], 'service-slow'],
    ['the only two requests to a route failed', [up, access(requests('POST /pay', 500, 2))], 'inconclusive'],
    [
      'only health checks have worked since',
      [up, logs(errors(OOM, 9, 40), requests('GET /healthz', 200, 39))],
      'cache-memory-full',
    ],
  ])('where %s', (_how, evidence, cause) => expect(diagnosed(evidence, quiet).cause).toBe(cause));
});

it.each([
  ['guesses passwords', 'POST /login', 401],
  ['guesses ids', 'GET /orders/7', 404],
  ['tries odd methods', 'POST /', 501],
])('does not call a service faulty because somebody %s', (_what, route, status) => {
  const log = access(requests(route, 200, 5, 100), requests(route, status, 20));
  expect(verdict([up, log], quiet)).toBe('no-fault checkout confirmed');
});

it('keeps the one line that set off a flood of errors in unknown words', () => {
  const log = logs(errors(CUT, 1, 41), errors('the handle is no good', 40));
  expect(verdict([failing, postgres(), deployed(60), log])).toBe('stale-connections checkout confirmed');
});

it('sees no stale connections in a service that is dead', () => {
  expect(diagnosed([endpoint('/health', 502), postgres(), logs(errors(CUT, 5, 20))]).cause).not.toBe(
    'stale-connections',
  );
});

it("does not roll a release back for a database's refusal of a right", () => {
  const log = logs(errors('failed: permission denied for table orders'));
  expect(verdict([failing, postgres(), deployed(60), log])).toBe('access-denied checkout suspected');
});

it("takes a proxy's own 502 page on every endpoint for a dead service, unless that shows a sign of life", () => {
  const page = endpoint('/health', { statusCode: 502, body: '<html>\n<title>502 Bad Gateway</title>' });
  expect(verdict([page])).toBe('service-down checkout confirmed');
  expect(verdict([page, logs(errors(BUG))])).toBe('application-error checkout confirmed');
  expect(verdict([page, process()])).toBe('application-error checkout confirmed');
});

it.each([
  'failed: connection already closed',
  "InterfaceError('connection already closed')",
  "failed: (0, '')",
  "InterfaceError(0, '')",
])('knows a dead connection by its message alone: %s', (line) =>
  expect(diagnosed([logs(errors(line))]).summary).toContain('connections to the database being cut'),
);

it('takes a health check that passes as mended, however its earlier failures were spread', () => {
  const looks = times(8, (n) => requests('GET /health', n % 2 ? 502 : 200, 3, 100 - 12 * n));
  expect(verdict([up, access(...looks)], quiet)).toBe('no-fault checkout confirmed');
});
