import { describe, expect, it } from 'vitest';
import {
  api,
  diagnosed,
  endpoint,
  errors,
  logs,
  openPort,
  postgres,
  rds,
  serviceFor,
  session,
  verdict,
} from './cases.ts';

const failing = endpoint('/orders', 500);
const db = { type: 'postgres', url: 'postgres://db/app' };
const tcp = (port) => ({ type: 'tcp', host: '127.0.0.1', port });
const said = (text) => logs(errors(text));

const FULL = "pymysql.err.OperationalError: (1040, 'Too many connections')";
const GONE = 'pymysql.err.OperationalError: (2006, "MySQL server has gone away")';
const READONLY = "redis.exceptions.ReadOnlyError: You can't write against a read only replica.";
const OOM = "redis.exceptions.ResponseError: OOM command not allowed when used memory > 'maxmemory'.";

describe("PostgreSQL's health says nothing of another store", () => {
  const listings = {
    'not listed': [{}, [], 'checkout', 'checkout'],
    'known by its port': [{ a: tcp(3306), b: tcp(6379) }, [openPort('a', 3306), openPort('b', 6379)], 'a', 'b'],
    'known by its name': [
      { 'stock-mysql': tcp(7001), cache: tcp(7002) },
      [openPort('stock-mysql', 7001), openPort('cache', 7002)],
      'stock-mysql',
      'cache',
    ],
    'known by its greeting, or not at all': [
      { a: tcp(7001), b: tcp(7002) },
      [openPort('a', 7001, { greetsAs: 'mysql' }), openPort('b', 7002)],
      'a',
      'checkout',
    ],
  };

  describe.each(Object.entries(listings))('that is %s', (_how, [others, checks, mysql, redis]) => {
    const service = serviceFor([], { dependencies: { db, ...others } });
    it.each([
      [FULL, `database-connections-exhausted ${mysql}`],
      [GONE, `database-down ${mysql}`],
      [READONLY, `database-read-only ${redis}`],
      [OOM, `cache-memory-full ${redis}`],
      ['sqlite3.OperationalError: database is locked', 'database-lock-contention checkout'],
    ])('%s', (line, blamed) => {
      expect(verdict([failing, postgres(), ...checks, said(line)], { service })).toBe(`${blamed} suspected`);
    });
  });

  it('nor of a server at another port', () => {
    const refused = said(
      'psycopg2.OperationalError: connection to server at "db", port 5999 failed: Connection refused',
    );
    expect(verdict([failing, postgres(), refused])).toBe('database-down checkout suspected');
  });

  it("nor of any database's words, where a bare port may be a database", () => {
    const service = serviceFor([], { dependencies: { db, stock: tcp(7001) } });
    const evidence = [failing, postgres(), said('could not connect to the database')];
    expect(verdict([...evidence, openPort('stock', 7001)], { service })).toBe('database-down checkout suspected');
    expect(verdict(evidence)).toBe('application-error checkout confirmed');
  });
});

it('rules out lock timeouts only where no transaction is open that could hold the lock', () => {
  const timedOut = said('canceling statement due to lock timeout');
  const open = postgres('ok', { longTransactions: [{ ...session, state: 'idle in transaction' }] });
  expect(verdict([failing, open, timedOut])).toBe('database-lock-contention db suspected');
  expect(verdict([failing, postgres(), timedOut])).toBe('application-error checkout confirmed');
});

describe('an open port', () => {
  const service = serviceFor([], { dependencies: { cache: tcp(7002) } });
  const judged = (line) => verdict([failing, openPort('cache', 7002), said(line)], { service });

  it('points at stale connections where a client goes on using a closed one', () => {
    const both = serviceFor([], { dependencies: { db: tcp(7001) } });
    const evidence = [failing, openPort('db', 7001), said('psycopg2.InterfaceError: connection already closed')];
    expect(verdict(evidence, { service: both })).toBe('stale-connections checkout suspected');
  });

  it('disproves that connections are refused', () => {
    expect(judged('connect ECONNREFUSED 127.0.0.1:7002')).toBe('application-error checkout confirmed');
  });

  it.each([
    ['redis.exceptions.BusyLoadingError: Redis is loading the dataset in memory', 'dependency-down'],
    ['redis.exceptions.TimeoutError: Timeout reading from 127.0.0.1:7002', 'dependency-slow'],
  ])('does not disprove %s', (line, cause) => expect(judged(line)).toBe(`${cause} cache suspected`));
});

describe("a proxy's upstream", () => {
  const lost = (port) =>
    said(
      `connect() failed (111: Connection refused) while connecting to upstream, request: "GET /auth HTTP/1.1", upstream: "http://127.0.0.1:${port}/auth"`,
    );

  it('is the service, whatever the route is called', () => {
    expect(verdict([lost(8000)])).toBe('service-down checkout suspected');
    expect(verdict([endpoint('/orders', 502), api(), postgres(), lost(8000)])).toBe('service-down checkout confirmed');
  });

  it('is not cleared by a health page that the proxy serves itself', () => {
    expect(verdict([endpoint('/health'), endpoint('/orders', 502), lost(8000)])).toBe(
      'service-down checkout confirmed',
    );
  });

  it('is a dependency only at the address of one', () => {
    expect(verdict([api('timeout'), lost(9000)])).toBe('dependency-down auth confirmed');
  });

  it('is not blamed for a 502 that the service itself sends', () => {
    expect(verdict([endpoint('/orders', 502)])).toBe('application-error checkout confirmed');
  });
});

it.each([
  ["HTTPConnectionPool(host='10.0.0.9', port=9000): Read timed out.", 'dependency-slow auth'],
  ['429 Client Error: Too Many Requests for url: https://auth:9000/token', 'throttling auth'],
  ['429 Client Error: Too Many Requests, at limits.py:9000', 'throttling checkout'],
])('finds an address in any error: %s', (line, blamed) => {
  expect(verdict([failing, api(), said(line)])).toBe(`${blamed} suspected`);
});

it('gives a timeout that names nothing to the dependency that is seen to be slow', () => {
  const timedOut = said('Net::ReadTimeout');
  expect(verdict([failing, api({ latencyMs: 3000 }), timedOut])).toBe('dependency-slow auth suspected');
  expect(verdict([failing, api(), timedOut])).toBe('dependency-slow checkout suspected');
});

it("reads no cause into a proxy's stock page", () => {
  const body = '<html><h1>Gateway Timeout</h1>No timely response came from the upstream server.</html>';
  expect(verdict([endpoint('/orders', { statusCode: 504, body })])).toBe('service-slow checkout confirmed');
});

it('lets the line that says why a connection failed lead the one that says only that it did', () => {
  const bare = errors('Failed to connect to the database');
  expect(verdict([logs(bare, errors('getaddrinfo ENOTFOUND stock'))])).toBe('dns-failure checkout suspected');
  expect(verdict([logs(bare, errors('connect ETIMEDOUT'))])).toBe('database-down checkout suspected');
  expect(verdict([logs(bare, errors('pool exhausted'))])).toBe('database-down checkout suspected');
});

it('takes a lack of memory for the reason that connections fail beside it', () => {
  const log = logs(
    errors('connect ECONNREFUSED 10.0.0.4:9000'),
    errors('java.lang.OutOfMemoryError: Java heap space', 2),
  );
  expect(verdict([log])).toBe('out-of-memory checkout suspected');
});

it("takes Ruby's exceptions for errors, with no level", () => {
  expect(verdict([logs('Aws::S3::Errors::Forbidden - no copy of the label')])).toBe('access-denied checkout suspected');
});

it("does not take a route's name for a dependency's", () => {
  expect(verdict([failing, api(), said('POST /auth: could not connect')])).toBe('dependency-down checkout suspected');
});

describe('the network is suspected', () => {
  const timedOut = said('connect ETIMEDOUT 10.0.0.2:5432');

  it('where the service times out at an address that the probe reaches', () => {
    expect(verdict([failing, postgres(), timedOut])).toBe('network-blocked db suspected');
  });

  it('beside a database that nobody reaches and AWS has available', () => {
    const { cause, alternatives } = diagnosed([failing, postgres('timeout'), rds(), timedOut]);
    expect([cause, alternatives[0].cause]).toEqual(['database-down', 'network-blocked']);
  });
});

describe('a failed check that no rule knows', () => {
  it('is a finding on its subject, in its own words', () => {
    const check = { ...rds('incompatible-parameters'), summary: 'orders is incompatible-parameters' };
    expect(diagnosed([failing, check])).toMatchObject({
      cause: 'dependency-down',
      subject: 'db',
      summary: expect.stringMatching(/^A direct check of db fails: orders is incompatible-parameters\./),
    });
  });

  it('is one even where its kind of evidence is unknown', () => {
    const check = { ...api(), ok: false, data: undefined };
    expect(verdict([endpoint('/health'), check], { firing: false })).toBe('dependency-down auth suspected');
  });
});
