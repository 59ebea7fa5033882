import type { Wording } from '../phrasebook.ts';
import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { lines } from './signature.ts';
import { OUTGOING } from './sockets.ts';

/** A broken pipe that nothing catches ends the process, in Node and in Ruby. */
const UNCAUGHT = /Unhandled 'error' event|^(?:\S{1,80} )?\S{1,300}\.rb:\d{1,6}:in /;

/** What any server on a public address logs while nothing is wrong with it. */
export const HARMLESS: readonly Wording[] = [
  // A client hung up.
  {
    phrases: lines(`
      client (abort|aborted|disconnect|disconnected|prematurely closed|closed connection|closed request|gone|went away|unexpected eof)
      (async request not usable|aborted by client|canceled by client|cancelled by client|request aborted|unreadable post error)
      context (canceled|cancelled)
      (code|status code|exception) (canceled|cancelled)
      (cannot send data to client|cannot receive data from client|connection to client lost|unexpected eof on client connection)
      (writing to closed pipe|uwsgi response write|uwsgi response writev|os error write error|ignoring epipe|err stream premature close)
      (jetty io eof exception|closed channel exception|unexpected end of request content|remote host closed connection error code)
      (client timeout|connection reset by peer|broken pipe) ... while (waiting for request|reading client|sending to client|ssl handshaking)
      aborted connection ... to db
      error aborted
      (status|code|http) 499`),
    unless: ['deadline exceeded'],
  },
  {
    phrases: [
      '(broken pipe|epipe)',
      '(io exception|failed) connection reset by peer',
      'connection aborted error',
      'established connection aborted by',
    ],
    unless: [...OUTGOING, ...BROKER_WORDS, ...DATABASE_WORDS, '(smtp|subprocess|multiprocessing)', UNCAUGHT],
  },
  {
    phrases: ['(connection reset|econnreset)'],
    near: ['(processing of request from|client error|from client|reading request|http nio)'],
    unless: OUTGOING,
  },
  // A scanner sent something that is not a request.
  {
    phrases: lines(`
      tls handshake error from
      (invalid http request|invalid request from ip|invalid http method|bad request version|bad request syntax|bad http request type)
      (invalid character found in method name|invalid character found in request target|invalid character found in http protocol)
      (error parsing http request header|http parse error|http parser error|invalid method encountered|invalid request block size)
      client sent (invalid|plain http request|http request to https)
      (invalid http host header|disallowed host|blocked host|blocked hosts|request rejected exception|not ssl tls record)
      (invalid length of startup packet|incomplete startup packet|unsupported frontend protocol|invalid uri in request)
      (accessing development server over https|hpe invalid method|cannot decode param|kex exchange identification)
      ah (00126|10244|01276|01630|01797|00128|01264|02032|00135)`),
  },
  {
    phrases: ['(ssl do handshake failed|ssl read failed|ssl handshake failure|tls client error)'],
    unless: OUTGOING,
  },
  // A visitor asked for what is not there, or in a way that is not allowed.
  {
    phrases: [
      /open\(\) ".{1,500}" failed \(\d{1,2}: (?:No such file|Not a directory).{1,200}request: |" is not found \(\d: No such file|\bNot Found: \//,
      ...lines(`
        (routing error|no route matches|not found http exception|no route error|no resource found exception|no handler found exception)
        (no static resource|primary script unknown|directory index of|access forbidden by rule|not found or cannot stat)
        (werkzeug exceptions not found|http 404 exception|method not allowed http exception|http request method not supported)
        (invalid authenticity token|csrf token missing|csrf verification failed|csrf cookie not set)`),
      /File does not exist: \/|NotFoundException: Cannot (?:GET|POST)|\bResolved \[org\.springframework\.(?:web|http)\./,
    ],
  },
  { phrases: [/favicon\.ico|robots\.txt|apple-touch-icon/], near: ['(404|not found|no such file|enoent)'] },
  {
    phrases: [
      /(?:Deprecation|Future|Experimental|User|Resource|InsecureRequest|RemovedIn\w{1,20})Warning|DEPRECAT|\bDeprecated:/,
      '(deprecation warning|deprecated and will be removed)',
    ],
    unless: [/[a-z](?:Error|Exception)\b/],
  },
];
