import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createClassifier, portIn } from '../../../shared/logs/classify.ts';
import { lines } from '../../../shared/logs/signatures/signature.ts';
import { decisiveAt, signatureNamed } from '../../../shared/logs/signatures.ts';
import { KNOWN_ERRORS, NOISE, UNKNOWN_ERRORS } from './known-errors.ts';
import { recordsIn } from './records.ts';

const kindsOf = (...log) => recordsIn(log).map(createClassifier());
const causeOf = ({ signature }) => signatureNamed(signature)?.cause;
const causesOf = (...log) => kindsOf(...log).map(causeOf);
const isError = ({ level }) => level === 'error' || level === 'fatal';

describe.each(Object.entries(KNOWN_ERRORS))('%s', (cause, examples) => {
  it.each(lines(examples))('%s', (line) => {
    expect(kindsOf(line).map((kind) => [causeOf(kind), isError(kind)])).toEqual([[cause, true]]);
  });
});

it.each(lines(UNKNOWN_ERRORS))('names no cause for the error %s', (line) => {
  expect(kindsOf(line)).toMatchObject([{ level: 'error', signature: undefined }]);
});

describe('noise', () => {
  it.each(lines(NOISE))('is neither an error nor healthy: %s', (line) => {
    expect(kindsOf(line).map((kind) => [isError(kind), kind.healthy, kind.signature])).toEqual([
      [false, false, undefined],
    ]);
  });

  it('stays noise with its stack trace', () => {
    const trace = ['ERROR while replying', 'Traceback (most recent call last):', '  File "/srv/a.py", line 1, in send'];
    expect(kindsOf(...trace, 'BrokenPipeError: [Errno 32] Broken pipe')).toMatchObject([{ level: 'warn' }]);
  });
});

describe('a line that is not logged as an error', () => {
  it.each([
    ['error', 'WARN the export stopped: java.lang.IllegalStateException: no rows'],
    ['error', 'WARN delivery failed, giving up after retrying'],
    ['error', 'WARN write: no space left on device'],
    ['error', 'run.sh: line 2: REGION: unbound variable'],
    ['error', 'INFO worker said: PHP Fatal error:  it broke'],
    ['warn', 'WARN connect ECONNREFUSED 10.0.0.1:80, retrying in 2s'],
    ['warn', 'WARN the cache is nearly cold'],
  ])('has the level %s: %s', (level, line) => {
    expect(kindsOf(line)).toMatchObject([{ level }]);
  });

  it.each([
    "WARN No module named 'ujson', falling back to json",
    "No module named 'ujson', falling back to json",
    'INFO access token expired, refreshing',
    'INFO database connection closed',
    'WARN the environment variable SENTRY_DSN is not set',
    'max_user_connections = 50',
    'INFO removed 3 expired tokens',
    'DEBUG pool timeout: 30s, lock wait timeout: 50s',
    'WARNING Connection pool is full, discarding connection: pay.example',
  ])('tells of no fault: %s', (line) => {
    expect(kindsOf(line).map((kind) => [isError(kind), kind.signature])).toEqual([[false, undefined]]);
  });
});

it.each([
  ['WARN Thread starvation or clock leap detected', 'cpu-saturation'],
  ['SLOW SQL >= 200ms', 'database-slow'],
  ['LOG:  duration: 1500.2 ms  statement: select 1', 'database-slow'],
])('leaves "%s" a warning, of %s', (line, cause) => {
  expect(kindsOf(line).map((kind) => [kind.level, causeOf(kind)])).toEqual([['warn', cause]]);
});

it("does not take the service's own status for that of a call", () => {
  expect(causesOf('ERROR served method=GET path=/a status=503', 'ERROR the call ended with status=503')).toEqual([
    undefined,
    'dependency-down',
  ]);
});

it('does not blame memory for the kill that follows a timeout of the same worker', () => {
  const killed = (pid) => `[7] [ERROR] Worker (pid:${pid}) was sent SIGKILL! Perhaps out of memory?`;
  expect(causesOf('[7] [CRITICAL] WORKER TIMEOUT (pid:41)', killed(41), killed(42))).toEqual([
    'service-slow',
    'service-slow',
    'out-of-memory',
  ]);
});

it('marks as in the code only what the build alone can be at fault for', () => {
  const log = [
    "KeyError: 'a'",
    "KeyError: 'A_B'",
    'No module named a',
    'Worker failed to boot',
    'TypeError: fetch failed',
  ];
  expect(kindsOf(...log).map(({ signature }) => signatureNamed(signature)?.inCode)).toEqual([
    true,
    true,
    true,
    true,
    undefined,
  ]);
});

describe('lines of one shape', () => {
  const long = (end) => `ERROR could not run ${'select a from b union '.repeat(900)}: ${end}`;

  it('are told apart by words late in a very long line', () => {
    const kinds = kindsOf(long('it broke'), long('deadlock detected'), long('too many open files'));
    expect(kinds.map(causeOf)).toEqual([undefined, 'database-lock-contention', 'file-descriptors-exhausted']);
    expect(new Set(kinds.map(({ key }) => key)).size).toBe(3);
    expect(decisiveAt(long('deadlock detected'))).toBe(long('').length);
  });

  it('are each judged as they would be alone, whatever their codes', () => {
    const code = fc.constantFrom(...'1 28 24 137 139 401 404 429 503 1040 53300 57P01 00018'.split(' '));
    const masked = fc.constantFrom('psycopg2.errors.DiskFull', 'psycopg2.errors.DataError', 'S3_BUCKET', 'u17');
    const before = fc.constantFrom(
      'exited with code ',
      'ERROR errno ',
      'WARN failed, status ',
      'ORA-',
      'SQLSTATE ',
      'KeyError: ',
    );
    const line = fc.tuple(before, fc.oneof(code, masked)).map((parts) => parts.join(''));
    const property = fc.property(fc.array(line, { maxLength: 40, size: 'max' }), (texts) => {
      const records = texts.flatMap((text) => recordsIn([text]));
      expect(records.map(createClassifier())).toEqual(records.map((record) => createClassifier()(record)));
    });
    fc.assert(property, { seed: 13, numRuns: 100 });
  });
});

it.each([
  ["HTTPConnectionPool(host='pay', port=8081): Max retries exceeded with url: /a", 8081],
  ["[Errno 111] Connect call failed ('10.0.0.1', 6379)", 6379],
  ['connection to server at "db" (10.0.0.1), port 5433 failed: Connection refused', 5433],
  ['connect() failed, client: 10.0.0.1:50000, host: "a:81", upstream: "http://[::1]:8000/a"', 8000],
  ['main.go:41: write tcp 10.0.0.1:50000->10.0.0.2:3306: broken pipe', 3306],
  ['db.go:120 10.0.0.2:5432: could not connect at 12:30:45', 5432],
  ['Connection refused: pay/10.0.0.1:8080', 8080],
  ['connect failed in pool.js:120', undefined],
])('finds the port in %s', (text, port) => {
  expect(portIn(text)).toBe(port);
});
