import type { Wording } from '../phrasebook.ts';
import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { lines } from './signature.ts';
import { OUTGOING } from './sockets.ts';

/** A broken pipe that nothing catches ends the process, in Node and in Ruby. */
const UNCAUGHT = /Unhandled 'error' event|^(?:\S{1,80} )?\S{1,300}\.rb:\d{1,6}:in /;
/** The connection was not a visitor's. */
const OWN_CONNECTION = [...OUTGOING, ...BROKER_WORDS, ...DATABASE_WORDS, '(smtp|subprocess|multiprocessing)', UNCAUGHT];

const HUNG_UP: readonly Wording[] = [
  {
    phrases: lines(`
      client (abort|prematurely closed|closed connection|closed request|unexpected eof)
      (async request not usable|unreadable post error|jetty io eof exception|unexpected end of request content)
      (aborted|canceled|cancelled|closed|terminated) by (client|user)
      context (canceled|cancelled)
      (code|status code) (canceled|cancelled)
      (cannot send data to client|cannot receive data from client|connection to client lost|unexpected eof on client connection)
      (writing to closed pipe|uwsgi response write|uwsgi response writev|os error write error|ignoring epipe)
      (client timeout|connection reset by peer|broken pipe) ... while (waiting for request|reading client|sending to client|ssl handshaking)
      aborted connection ... to db
      (prefetch request body failed|error reading request entity data|reading input brigade)
      (client reset the stream|timeout waiting to read data from client)
      (abort handler|closed before send operation)`),
    unless: ['deadline exceeded'],
  },
  {
    phrases: lines(`
      (broken pipe|epipe|request aborted|error aborted|err stream premature close|closed channel exception)
      (client|browser|peer) ~ (disconnect|disconnected|aborted|went away|gone away|hung up)
      (io exception|failed) connection reset by peer
      (connection aborted error|established connection was aborted by|remote host closed the connection)
      (websocket disconnect|connection closed ok|websocket close 1000|websocket close 1001|cannot write to closing transport)
      (unexpected eof read on the socket|eof exception early eof|ut 010029|bandit transport error|bandit http error)
      (http 2 stream closed|aborting with incomplete response|stream reset cancel)
      (status|code|http) 499`),
    unless: OWN_CONNECTION,
  },
  { phrases: ['operation canceled exception'], unless: [...OUTGOING, 'timeout'] },
  {
    phrases: ['(connection reset|econnreset|forcibly closed)'],
    near: [
      '(processing of request from|client error|from client|reading request|http nio|writing response|sending response)',
    ],
    unless: OWN_CONNECTION,
  },
];

/** What is not a request at all, or not one that the server speaks. */
const SCANNED: readonly Wording[] = [
  {
    phrases: lines(`
      tls handshake error from
      (invalid http request|invalid request from ip|invalid http method|bad request version|bad request syntax|bad http request type)
      invalid character found in (method name|request target|http protocol)
      (error parsing http request header|http parse error|http parser error|invalid method encountered|invalid request block size)
      client sent (invalid|plain http request|http request to https)
      (invalid http host header|disallowed host|blocked host|blocked hosts|request rejected exception|not ssl tls record)
      (invalid length of startup packet|incomplete startup packet|unsupported frontend protocol|invalid uri in request)
      (accessing the development server over https|hpe invalid method|cannot decode param|error reading preface from client)
      (illegal character cntl|pause on pri upgrade|bad http message|invalid request line|potentially dangerous request)
      (kex exchange identification|did not receive identification string|failed password for invalid user|ip spoof attack)
      ah (00126|10244|01276|01630|01797|00128|01264|02032|00135)`),
  },
  {
    phrases: lines(`
      (ssl do handshake failed|ssl read failed|ssl handshake failure|tls client error|ssl accept error)
      (no shared cipher|bad key share|inappropriate fallback|version too low|no cipher suites in common|client hello)
      ssl (routines |)(http request|unexpected eof while reading|unsupported protocol|unknown protocol)`),
    unless: OWN_CONNECTION,
  },
];

/** A visitor asked for what is not there, or in a way that is not allowed. */
const NOT_THERE: readonly Wording[] = [
  {
    phrases: [
      /open\(\) ".{1,500}" failed \(\d{1,2}: (?:No such file|Not a directory).{1,200}request: |" is not found \(\d: No such file/,
      /\bNot Found: \/|File does not exist: \/|NotFoundException: Cannot (?:GET|POST)|\bResolved \[org\.springframework\.(?:web|http)\./,
      ...lines(`
        (controller routing error|no route matches|not found http exception|no route error|no resource found exception)
        (no handler found exception|no static resource|cannot find resource for full path|controller unknown format)
        (primary script unknown|directory index of|access forbidden by rule|not found or cannot stat)
        (werkzeug exceptions not found|method not allowed http exception|http request method not supported)
        (invalid authenticity token|csrf token missing|csrf verification failed|csrf cookie not set)`),
    ],
  },
  {
    phrases: [/favicon\.ico|robots\.txt|apple-touch-icon|wp-login\.php|\/\.env HTTP/],
    near: ['(404|not found|no such file|enoent)'],
  },
];

const ADVICE: readonly Wording[] = [
  // Apache and nginx log whatever PHP prints as an error of theirs.
  { phrases: [/PHP message: PHP (?:Warning|Notice)/], unless: ['(fatal error|parse error|uncaught|failed|cannot)'] },
  {
    phrases: [
      /(?:Deprecation|Future|Experimental|User|Resource|InsecureRequest|RemovedIn\w{1,20})Warning|DEPRECAT|\bDeprecated:|\bSLF4J\b.{0,4}: /,
      // These are routine, though logged as errors.
      'canceling autovacuum task',
      'worker pid ... was sent (sigterm|sighup)',
      '(deprecation warning|deprecated and will be removed|illegal reflective access|superfluous response write header)',
    ],
    unless: [/[a-z](?:Error|Exception)\b/],
  },
];

/** What a server on a public address logs while nothing is wrong with it. */
export const HARMLESS = [...HUNG_UP, ...SCANNED, ...NOT_THERE, ...ADVICE];
