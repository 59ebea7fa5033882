import { describe, expect, it } from 'vitest';
import { matchSignature } from '../../../shared/logs/signatures.ts';
import { createLogSummary } from '../../../shared/logs/summary.ts';
import { createClock } from '../../../shared/logs/time.ts';
import { NOW, SINCE, summarised } from './summarised.ts';

const AT = '2025-03-01T11:59:00.000Z';
const json = JSON.stringify;

describe('one failure, as each runtime writes it', () => {
  it.each([
    [
      'Node',
      `${AT} ERROR request failed: Error: connect ECONNREFUSED 127.0.0.1:5432
    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16) {
  errno: -111,
  code: 'ECONNREFUSED'
}`,
      { signature: 'unreachable', port: 5432, lastAt: AT },
    ],
    [
      'Node, with an empty AggregateError',
      `AggregateError
    at internalConnectMultiple (node:net:1114:18) {
  [errors]: [
    Error: connect ECONNREFUSED ::1:6379
        at createConnectionError (node:net:1634:14)
  ]
}`,
      { signature: 'unreachable', port: 6379 },
    ],
    [
      'Node, out of memory',
      `FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
----- Native stack trace -----
 1: 0xb78db3 node::OOMErrorHandler(char const*, v8::OOMDetails const&) [node]
11: 0x1297c5f  [node]`,
      { signature: 'out-of-memory', level: 'fatal' },
    ],
    [
      'pino',
      json({
        level: 50,
        time: Date.parse(AT),
        msg: 'failed',
        err: { message: 'fetch failed', cause: { message: 'getaddrinfo ENOTFOUND auth' } },
      }),
      { signature: 'dns', level: 'error', lastAt: AT },
    ],
    [
      'Python, with a chained exception',
      `2025-03-01 11:59:00,000+00:00 ERROR [app] Exception on /orders [GET]
Traceback (most recent call last):
  File "app.py", line 9, in orders
    raise RuntimeError("out of memory is only source code here")
psycopg.errors.UndefinedColumn: column "total" does not exist

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "app.py", line 3, in run
KeyError: 'total'`,
      { signature: 'missing-column-or-table', lastAt: AT },
    ],
    [
      'Python, uncaught',
      'Traceback (most recent call last):\n  File "a.py", line 1\nMemoryError',
      { signature: 'out-of-memory' },
    ],
    [
      'Java',
      `2025-03-01T12:59:00.000+01:00 ERROR 1 --- [exec-1] o.a.c.Servlet : Request processing failed
org.springframework.jdbc.CannotGetJdbcConnectionException: Failed to obtain JDBC Connection
\tat org.example.Orders.list(Orders.java:80)
Caused by: org.postgresql.util.PSQLException: FATAL: sorry, too many clients already
\t... 41 more`,
      { signature: 'too-many-connections', level: 'error', lastAt: AT },
    ],
    [
      'Go, a panic',
      `panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x47b9e6]

goroutine 1 [running]:
main.(*Server).handle(0x0, {0x4a1, 0x2})
\t/app/main.go:8 +0x16
exit status 2`,
      { level: 'fatal' },
    ],
    [
      'logfmt',
      `time=${AT} level=error msg="query \\"orders\\" failed" err="x509: certificate has expired or is not yet valid"`,
      { signature: 'certificate', lastAt: AT },
    ],
    [
      'zap',
      json({ level: 'error', ts: Date.parse(AT) / 1000, msg: 'put', error: 'ThrottlingException' }),
      { signature: 'throttled', lastAt: AT },
    ],
    [
      'PostgreSQL',
      `2025-03-01 11:59:00.000 UTC [77] FATAL:  password authentication failed for user "app"
2025-03-01 11:59:00.000 UTC [77] DETAIL:  Connection matched pg_hba.conf line 9`,
      { signature: 'database-login-refused', level: 'error', lastAt: AT },
    ],
    [
      "nginx's error log",
      '2025/03/01 11:59:00 [error] 7#7: *1 connect() failed (111: Connection refused) while connecting to upstream, client: 10.0.0.1, upstream: "http://10.0.0.9:8000/"',
      { signature: 'upstream-down', port: 8000 },
    ],
    [
      "nginx's access log",
      '10.0.0.1 - - [01/Mar/2025:04:59:00 -0700] "GET /a HTTP/1.1" 502 157 "-" "curl"',
      { level: 'error', lastAt: AT },
    ],
    [
      'Lambda',
      'REPORT RequestId: 1a\tDuration: 3000.00 ms\tMemory Size: 128 MB\tStatus: timeout',
      { signature: 'function-timeout' },
    ],
    [
      "Lambda's JSON",
      json({ time: AT, type: 'platform.report', record: { status: 'error', errorType: 'Runtime.OutOfMemory' } }),
      { signature: 'out-of-memory', lastAt: AT },
    ],
    ['klog', 'E0301 11:59:00.000000       1 pool.go:17] deadlock detected', { level: 'error' }],
    [
      'Docker',
      json({ log: 'ERROR deadlock detected\n', stream: 'stderr', time: AT }),
      { signature: 'deadlock', lastAt: AT },
    ],
    ['containerd', `${AT} stderr F ${json({ level: 'fatal', msg: 'bye' })}`, { level: 'fatal', lastAt: AT }],
    [
      'a terminal',
      '\u001b[31mERROR\u001b[0m deadlock detected\r',
      { signature: 'deadlock', example: 'ERROR deadlock detected' },
    ],
  ])('%s', (_name, text, expected) => {
    const { data } = summarised(text, { since: new Date(0) });
    expect(data.patterns).toMatchObject([{ count: 1, healthyAfter: 0, ...expected }]);
    expect(data.errors).toBe(1);
  });

  it('takes an event of several lines, with the time that its source gave it', () => {
    const summary = createLogSummary({ source: '/aws/lambda/f', since: SINCE, now: NOW });
    summary.add('[ERROR] Oops\rTraceback (most recent call last):\r  File "a.py"\rMemoryError\n', Date.parse(AT));
    expect(summary.finish().data.patterns).toMatchObject([{ signature: 'out-of-memory', lastAt: AT }]);
  });
});

describe('a failure after a success, in a format that is easily missed', () => {
  const said = 'the total is negative';
  const named = (make) => [json(make('INFO')), json(make('ERROR'))];
  const answered = (make) => [make(200), make(500)];

  it.each([
    ['Elastic', named((level) => ({ '@timestamp': AT, log: { level }, message: said }))],
    ['OpenTelemetry', named((SeverityText) => ({ Timestamp: AT, SeverityText, Body: said }))],
    ['Monolog', named((name) => ({ message: said, level: 200, level_name: name, datetime: AT }))],
    [
      'loguru',
      named((name) => ({ record: { level: { name }, message: said, time: { timestamp: Date.parse(AT) / 1000 } } })),
    ],
    ['Compose', named((level) => ({ time: AT, level, msg: said })).map((line) => `api-1  | ${line}`)],
    ['kubectl', named((level) => ({ time: AT, level, msg: said })).map((line) => `[pod/api-7d9/app] ${line}`)],
    ['Traefik', answered((DownstreamStatus) => json({ time: AT, level: 'info', msg: '', DownstreamStatus }))],
    ['Gin', answered((status) => `[GIN] 2025/03/01 - 11:59:00 | ${status} | 1.2ms | 10.0.0.1 | GET      "/a"`)],
    ['Rails', answered((status) => `Completed ${status} in 12ms (ActiveRecord: 1ms)`)],
    [
      'ALB',
      answered((status) => `http ${AT} app/lb 1.1.1.1:2 - -1 -1 -1 ${status} - 34 366 "GET http://a:80/ HTTP/1.1"`),
    ],
  ])('%s', (_format, lines) => {
    const lastAt = lines[0].startsWith('{') ? { lastAt: AT } : {};
    expect(summarised(lines).data.patterns).toMatchObject([{ level: 'error', count: 1, ...lastAt }, { level: 'info' }]);
  });

  it('tells failed calls apart by their status, though they have one shape', () => {
    const lines = [503, 404, 403].map((status) => `ERROR AxiosError: Request failed with status code ${status}`);
    const signatures = summarised(lines).data.patterns.map(({ example, signature }) => [example.slice(-3), signature]);
    expect(Object.fromEntries(signatures)).toEqual({ 503: 'call-unavailable', 404: undefined, 403: 'call-refused' });
  });
});

describe('lines that only sound bad', () => {
  it.each([
    '10.0.0.1 - - [01/Mar/2025:11:59:00 +0000] "GET /docs/OutOfMemoryError HTTP/1.1" 200 500',
    'INFO GET /error 404',
    'F is for Friday',
    'INFO client settings: read timeout 30s, connect timeout 5s',
    'import finished with 0 errors, failed=0',
    'INFO next request in 30 seconds',
    'INFO consumer lag: 0',
    'consumer lag is 0',
    'Picked up JAVA_TOOL_OPTIONS: -XX:+ExitOnOutOfMemoryError -Xmx512m',
    'Connection timeout: 5s',
    'INFO circuit breaker configured; the port is open',
    `[${AT}] "GET /a HTTP/1.1" 200 - 512 120 11 10 "-" "curl"`,
    'INFO the search returned 503 rows',
    'INFO Completed 500 jobs',
    'INFO request timeout set to 30s',
    `api-1  | ${json({ level: 30, msg: 'stats', lastError: '' })}`,
    json({ level: 'info', msg: 'done', error: null, status: 'ok' }),
  ])('%s', (line) => {
    expect(summarised([line]).data.patterns).toMatchObject([{ level: 'info' }]);
  });
});

describe('times', () => {
  const clock = createClock(NOW);

  it('takes a time with no zone as local, and one with no year as the latest past', () => {
    expect(clock('[2025-03-01 09:00:05] x').at).toBe(new Date(2025, 2, 1, 9, 0, 5).getTime());
    expect(clock('Dec 31 23:59:59 host app: x').at).toBe(new Date(2024, 11, 31, 23, 59, 59).getTime());
    expect(clock('E0228 10:00:00.500000 1 a.go:1] x').at).toBe(new Date(2025, 1, 28, 10, 0, 0, 500).getTime());
  });

  it('reads each line of one minute for itself', () => {
    const lines = ['2025-03-01T11:59:01.002Z', '2025-03-01T11:59:58.999Z', '2025-03-01T11:59:58+01:00'];
    expect(lines.map((line) => clock(`${line} x`).at)).toEqual(lines.map(Date.parse));
  });

  it('does not date a line by a date in its message, or by one that cannot be', () => {
    expect(clock('the certificate of the gateway expired on 2020-01-01 00:00:00')).toBeUndefined();
    expect(clock('2025-13-45T99:00:00Z x')).toBeUndefined();
  });
});

describe('signatures', () => {
  it.each([
    ["PrismaClientInitializationError: Can't reach database server at `db:5432`", 'database-down'],
    ['Npgsql.NpgsqlException: The connection pool has been exhausted', 'pool-exhausted'],
    ['Connection to node -1 (kafka/10.0.0.2:9092) could not be established', 'dependency-down'],
    ['rpc error: code = Unavailable desc = connection error', 'dependency-down'],
    ["CircuitBreaker 'payments' is OPEN and does not permit further calls", 'dependency-down'],
    ['dial tcp: lookup pay on 10.96.0.10:53: read udp 10.1.1.1:5->10.96.0.10:53: i/o timeout', 'dns-failure'],
    ['pods is forbidden: User "system:serviceaccount:a:b" cannot list resource "pods"', 'access-denied'],
    ['FATAL:  could not receive data from WAL stream', 'database-replication-lag'],
    ['the shop is open', undefined],
    ['503 Service Unavailable', undefined],
  ])('reads "%s" as %s', (line, cause) => {
    expect(matchSignature(line)?.cause).toBe(cause);
  });

  it('prefers the reason to what it led to', () => {
    expect(matchSignature('failed to connect to `user=a`: hostname resolving error: no such host').cause).toBe(
      'dns-failure',
    );
    expect(
      matchSignature(
        'Connection is not available, request timed out | Connection to db:5432 refused. Check that the postmaster is accepting TCP/IP connections',
      ).cause,
    ).toBe('database-down');
  });
});
