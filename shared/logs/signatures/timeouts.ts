import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { httpStatus, sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';
import { NO_ANSWER, OUTGOING } from './sockets.ts';

/** What did not answer in time. */
export const TIMEOUTS: readonly Signature[] = [
  {
    id: 'function-timeout',
    cause: 'function-timeout',
    shows: 'the function running out of time',
    phrases: [
      'function execution took ... finished with status timeout',
      'function (invocation timeout|timeout exception)',
      'timeout value of ... exceeded by function',
      '(function|lambda|invocation) (execution |)timeout after',
      'execution failed due to a timeout error',
      'terminated because it has reached the maximum request timeout',
      '(exceeded maximum execution time|execution time limit exceeded|function execution timeout|serverless function has timed out)',
    ],
    loose: ['(function|lambda|invocation) (execution |invocation |)(timeout|about to timeout|exceeded its time limit)'],
  },
  {
    id: 'statement-timeout',
    cause: 'database-slow',
    shows: 'queries running out of time',
    phrases: [
      sqlState('57014'),
      /[Qq]uery timed out/,
      ...lines(`
        (query|sql|statement) timeout (exception|error|expired|exceeded)
        (execution timeout expired|operation exceeded time limit|max time ms expired|ora 01013)
        timeout period elapsed prior to completion of operation
        (queued and checked out|owned) connection for longer than
        (defined query timeout|transaction timeout exception|on an expired transaction|query canceled error)
        (query exceeded|query execution exceeded|query was cancelled) ... (time|timeout)
        (timeout during read query|timeout during write query|database failed to respond to a query)
        (statement was canceled due to timeout|timeout exceeded elapsed)
        too many parts ... slower than inserts`),
    ],
    also: [
      {
        phrases: NO_ANSWER,
        loose: [
          '(query|statement|command|operation|read|request|transaction) ~ timeout',
          '(query canceled|deadline exceeded)',
        ],
        near: DATABASE_WORDS,
        unless: ['(lambda|fast cgi)'],
      },
    ],
  },
  {
    id: 'cache-or-broker-timeout',
    cause: 'dependency-down',
    shows: 'a cache or broker that does not answer',
    phrases: [],
    loose: ['timeout'],
    near: BROKER_WORDS,
    unless: ['poll'],
  },
  {
    id: 'call-timeout',
    cause: 'dependency-slow',
    shows: 'calls to something else running out of time',
    phrases: [
      ...NO_ANSWER,
      ...lines(`
        (client timeout exceeded|timeout awaiting response headers|tls handshake timeout|esockettimedout|api timeout error)
        timeout of ... ms exceeded
        configured http client timeout of
        (read operation timeout|api call timeout exception|api call attempt timeout|http timeout exception|timeout on reading data)
        curl error 28 operation timeout
        (code|4|status code|exception) deadline exceeded
        timeout (while |)waiting for (response|reply)
        timeout awaiting (request|response|socket)
        (response timeout of|did not observe any item or terminal signal|network timeout at|aborted due to timeout)
        timeout and no fallback available
        read timeout on endpoint url
        (client execution timeout|listener timeout after waiting|ask timeout exception|timeout performing|milliseconds timeout on connection)
        (apply request took too long|etcdserver request timeout)`),
    ],
    loose: [
      ...httpStatus('504|524'),
      '(execution expired|time limiter|timeout rejected exception|model timeout exception)',
      '(call to|request to|calling|fetching|response from|waiting on) ... timeout',
      '(upstream|server|service|api|backend|provider) (does not respond|took too long|does not answer)',
    ],
    unless: ['client abort exception'],
    also: [{ phrases: [], loose: ['(timeout|deadline exceeded)'], near: OUTGOING }],
  },
  {
    id: 'worker-timeout',
    cause: 'service-slow',
    shows: 'workers being stopped for taking too long over a request',
    vague: true,
    phrases: lines(`
      worker timeout pid
      harakiri (on worker|triggered|worker)
      terminating timeout worker
      maximum execution time of ... exceeded
      script ... execution timeout
      (rack timeout request timeout|request ran for longer than|time limit exceeded|async request timeout exception)
      error handling request ... system exit 1
      worker pid ... was sent sigabrt
      (hard|soft) time limit ... exceeded`),
  },
  {
    id: 'upstream-timeout',
    cause: 'service-slow',
    shows: 'requests running out of time',
    vague: true,
    phrases: ['gateway timeout', /[Rr]equest timed out/],
    loose: ['(request|handler) timeout', 'request (processing |)exceeded ... (deadline|ms|seconds)'],
  },
  {
    id: 'wait-timeout',
    cause: 'dependency-slow',
    shows: 'waits for something else running out of time',
    vague: true,
    phrases: ['context deadline exceeded', /[Cc]ommand timed out|timed out after/],
    loose: ['(read|operation) timeout', 'timeout (error|exception|after)'],
  },
  {
    id: 'request-stuck',
    cause: 'service-slow',
    shows: 'work that the server itself reports as stuck',
    vague: true,
    warns: true,
    phrases: [
      'executing too slow',
      'thread ... has been blocked for',
      '(may be stuck|stuck thread|hung thread|may be hung)',
    ],
  },
  // A line also gets one of these by the long duration that it reports.
  {
    id: 'slow-query',
    cause: 'database-slow',
    shows: 'slow database calls',
    warns: true,
    phrases: [/\bSlow query\b|SLOW SQL|# Query_time: |[Ss]low (?:statement|query|SQL)(?::| detected)|query is slow/],
    loose: [
      '(slow|long running) (query|queries|statement|transaction)',
      '(database|db) (slow|too slow|responding slowly)',
    ],
  },
  {
    id: 'slow-request',
    cause: 'service-slow',
    shows: 'slow requests',
    vague: true,
    warns: true,
    phrases: ['slow request detected'],
  },
];
