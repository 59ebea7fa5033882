import { describe, expect, it } from 'vitest';
import { access, ago, diagnosed, endpoint, errors, logs, postgres, requests, times, verdict } from './cases.ts';

const up = endpoint('/health');
const quiet = { firing: false };
const otherRoutes = requests('GET /health', 200, 60);

describe('a failing route that no endpoint probes', () => {
  it.each([
    ['fails every request', requests('POST /refunds', 500, 16, 30)],
    ['was last asked for five minutes ago', requests('POST /refunds', 500, 16, 300)],
    ['has failed for an hour', times(60, (n) => requests('POST /refunds', 500, 1, 3600 - 60 * n)).flat()],
    ['fails one request in ten', times(100, (n) => requests('POST /refunds', n % 10 ? 200 : 500, 1, 100 - n)).flat()],
  ])('is no all-clear where it %s', (_how, lines) => {
    expect(diagnosed([up, postgres(), access(otherRoutes, lines)], quiet)).toMatchObject({
      cause: 'application-error',
      confidence: 'suspected',
      summary: expect.stringMatching(/POST \/refunds \(500 for \d+ of the last \d+\)/),
    });
  });

  it('keeps its error alive, though healthy lines of other routes have followed', () => {
    const lines = [requests('POST /export', 500, 5, 30), errors('No space left on device', 5, 30), otherRoutes];
    expect(verdict([up, access(...lines)], quiet)).toBe('disk-full checkout suspected');
  });

  it('is no all-clear though a direct check clears what its error blames', () => {
    const evidence = [
      up,
      postgres(),
      access(requests('GET /orders', 503)),
      logs(errors('connect ECONNREFUSED db:5432')),
    ];
    expect(diagnosed(evidence, quiet).summary).toMatch(/ECONNREFUSED.*A direct check of db does not show that.*503/);
  });

  it.each([
    [403, 'access-denied'],
    [413, 'payload-too-large'],
    [404, 'application-error'],
  ])('counts a run of %d on a route that used to work', (status, cause) => {
    const refused = requests('POST /upload', status, 12);
    expect(verdict([up, access(requests('POST /upload', 200, 5, 40), refused)], quiet)).toBe(
      `${cause} checkout suspected`,
    );
    expect(verdict([up, access(otherRoutes, refused)], quiet)).toBe('no-fault checkout confirmed');
  });
});

describe('an all-clear', () => {
  const outage = [access(requests('GET /orders', 500, 16, 20)), logs(errors('TypeError: x', 16, 20))];

  it('is confirmed once the route works again, also for a log that holds only errors, and owns up to them', () => {
    const recovered = access(requests('GET /orders', 500, 16, 20), requests('GET /orders', 200, 3));
    expect(diagnosed([up, recovered, outage[1]], quiet)).toMatchObject({
      cause: 'no-fault',
      confidence: 'confirmed',
      summary: expect.stringContaining('(32 errors) has ended'),
    });
  });

  it('is confirmed where an endpoint has just tried that very route', () => {
    expect(verdict([endpoint('/orders'), ...outage], quiet)).toBe('no-fault checkout confirmed');
  });

  it('is not given while errors still come, with no access log to say of what', () => {
    expect(verdict([up, outage[1]], quiet)).toBe('application-error checkout suspected');
  });

  it.each([
    ['one error', errors('TypeError: x', 1)],
    ['errors of some minutes ago', errors('TypeError: x', 16, 300)],
  ])('is only suspected beside %s that nothing shows to have ended', (_what, lines) => {
    expect(diagnosed([up, logs(lines)], quiet)).toMatchObject({
      cause: 'no-fault',
      confidence: 'suspected',
      summary: expect.stringMatching(/^No fault was found.*may not have ended.*TypeError/),
    });
  });
});

describe('a surge on one route', () => {
  const burst = times(20, () => requests('GET /search', 200, 20)).flat();
  const traffic = access(requests('GET /search', 200, 300), otherRoutes, burst);
  const slow = endpoint('/orders', { unmet: ['latency'], latencyMs: 4000 });

  it('explains slowness', () => {
    expect(diagnosed([slow, traffic])).toMatchObject({
      cause: 'traffic-surge',
      summary: expect.stringContaining('GET /search of checkout rose from 1 to 21 requests a second'),
    });
  });

  it('explains no bug, and is no fault while all is well', () => {
    expect(diagnosed([slow, traffic, logs(errors('TypeError: x'))]).cause).not.toBe('traffic-surge');
    expect(verdict([up, traffic], quiet)).toBe('no-fault checkout confirmed');
  });

  it('is not seen in a log that had hardly begun', () => {
    expect(diagnosed([slow, access(requests('GET /search', 200, 2, 200), burst)]).cause).toBe('service-slow');
  });
});

it('takes stopped workers for a shortage only where no endpoint answers', () => {
  const stopped = logs(errors('WORKER TIMEOUT (pid:71)', 4));
  expect(verdict([endpoint('/health', 504), endpoint('/orders', 504), stopped])).toBe(
    'workers-exhausted checkout suspected',
  );
  expect(verdict([up, endpoint('/orders', 504), stopped])).toBe('service-slow checkout confirmed');
});

describe('the summary', () => {
  const failing = endpoint('/orders', 500);
  const traceback = [
    'Traceback (most recent call last):',
    '  File "/usr/lib/python3/dist-packages/flask/app.py", line 1820, in dispatch',
    '  File "/srv/shop/orders.py", line 41, in total',
    "KeyError: 'price'",
  ];

  it('leads with an undated exception and its frame, not with the dated 500s', () => {
    const { summary, citations } = diagnosed([failing, access(requests('GET /orders', 500, 200)), logs(traceback)]);
    expect(summary).toMatch(/^checkout logs ".*KeyError: 'price'" at \/srv\/shop\/orders\.py:41 in total \(once\)\./);
    expect(citations.map(({ path }) => path)).toContain('data.patterns.0.frame');
  });

  it('says once what each layer of a chain repeats', () => {
    const said = 'the basket of this customer is sealed';
    const line = `${ago(1)} ERROR saving | driver.Error: ${said} | orm.Error: (driver.Error) ${said}`;
    expect(diagnosed([failing, logs(line)]).summary).toContain(`"ERROR saving | driver.Error: ${said}" (once`);
  });

  it('gives the last error of a process that has gone', () => {
    expect(diagnosed([endpoint('/orders', 'refused'), logs(traceback)]).summary).toMatch(/^checkout is down.*KeyError/);
  });

  it.each([300, 1500, 30_000])('keeps the decisive words that follow %d characters of a request', (length) => {
    const line = `${ago(1)} ERROR could not save ${'word '.repeat(length / 5)}: relation "basket" does not exist (retry off)`;
    expect(diagnosed([failing, logs(line)]).summary).toMatch(
      /"ERROR could not save .*relation "basket" does not exist/,
    );
  });
});
