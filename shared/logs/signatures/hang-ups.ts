import type { Wording } from '../phrasebook.ts';
import { BROKER_WORDS, DATABASE_WORDS } from '../stores.ts';
import { lines } from './signature.ts';
import { OUTGOING } from './sockets.ts';

/** A broken pipe that nothing catches ends the process, in Node and in Ruby. */
const UNCAUGHT = /Unhandled 'error' event|^(?:\S{1,80} )?\S{1,300}\.rb:\d{1,6}:in /;
const BUG = /TypeError|AttributeError|NullPointer|NullReference|NoMethodError|nil pointer/;
/** The connection was not a visitor's. */
export const OWN_CONNECTION = [
  ...OUTGOING,
  ...BROKER_WORDS,
  ...DATABASE_WORDS,
  '(smtp|subprocess|multiprocessing)',
  UNCAUGHT,
];

/** A visitor who went away before the answer came. */
export const HUNG_UP: readonly Wording[] = [
  {
    phrases: lines(`
      client (abort|prematurely closed|closed connection|closed request|unexpected eof)
      (async request not usable|unreadable post error|jetty io eof exception|unexpected end of request content)
      (aborted|canceled|closed|terminated) by (client|user)
      context canceled
      (code|status code) canceled
      (cannot send data to client|cannot receive data from client|connection to client lost|unexpected eof on client connection)
      (writing to closed pipe|uwsgi response write|uwsgi response writev|os error write error|ignoring epipe)
      (client timeout|connection reset by peer|broken pipe) ... while (waiting for request|reading client|sending to client|ssl handshaking)
      aborted connection ... to db
      (prefetch request body failed|error reading request entity data|reading input brigade)
      (client reset the stream|timeout waiting to read data from client)
      (likely client has closed socket|error accepting a client connection|user aborted a request|destination stream closed early|runtime error no response returned|when role server and state)
      (client unexpectedly closed|socket error on client)
      (close now exception|stream not writable|response already committed|cannot call send error after)
      (error reading communication packets|timeout reading communication packets|cannot accept ssl connection)
      (request body|request content) ... (ended unexpectedly|truncated|cut off|aborted|incomplete)
      (partial results are valid but|reading the request body timeout|request data read timeout)
      ah (01084|01095|01097|01225|02609|01382|01991|01992|01998|02008)
      (abort handler|closed before send operation)`),
    unless: ['deadline exceeded'],
  },
  {
    phrases: lines(`
      (broken pipe|epipe|request aborted|error aborted|closed channel exception)
      (client|browser|peer) ~ (disconnect|disconnected|aborted|went away|gone away|hung up)
      (io exception|failed) connection reset by peer
      (connection aborted error|established connection was aborted by|remote host closed the connection)
      (websocket disconnect|connection closed ok|websocket close 1000|websocket close 1001|cannot write to closing transport)
      (unexpected eof read on the socket|eof exception early eof|ut 010029|bandit transport error|bandit http error)
      (http 2 stream closed|aborting with incomplete response|stream reset cancel)
      (closed|reset|aborted|terminated) by (foreign host|remote peer|remote|peer|browser|visitor)
      (websocket close 1005|websocket close 1006|exceptions connection closed error|abnormal closure|close going away)
      (idle timeout expired|illegal state exception aborted|stream ended unexpectedly|incomplete chunked read)
      (cannot write|cannot send|cannot flush|error writing|error sending|failed writing|failed sending) ... (response|reply) ... (null|closed|reset|aborted|io timeout|eof)
            (use of closed network connection|transport endpoint not connected|socket not connected|enotconn|write after end|err stream destroyed)
      (stream error stream id|client connection lost|connection closed before message completed)
      (abort incoming|econnaborted|software caused connection abort|channel aborted exception)
      (connection done|closed cleanly|remote peer closed connection|http closed exception|vertx exception connection closed)
      (on hijacked connection|unexpected end of form|empty content error|js disconnected exception|goaway from client)
      (bad content body|no uri read|request stream aborted|request canceled by|error code cancel|client canceled|client gave up)
      (status|code|http) 499`),
    unless: OWN_CONNECTION,
  },
  {
    phrases: [
      '(eof|timeout|connection closed|reason closed|connection reset|connection lost|disconnected|ssl routines)',
    ],
    // The other end is named as the one that came to the service.
    near: [
      /\b(?:[Cc]lient|from|peer|remote)[ :=[/]{1,3}\d{1,3}\.\d{1,3}\.\d/,
      '(client connection|incoming connection|inbound connection|tls accept|ranch listener)',
    ],
    unless: [
      ...OWN_CONNECTION,
      BUG,
      '(read from|reading from|response from|fastcgi|fcgi|proxy|cgi|script|lookup|dial)',
    ],
  },
  { phrases: ['premature close'], unless: [...OWN_CONNECTION, 'before response', 'close exception'] },
  {
    phrases: ['(closed|closing|close frame|disconnected|reset|eof|ping timeout)'],
    near: ['(websocket|socket io|sockjs|server sent events|sse emitter|upgraded connection)'],
    unless: ['(cannot connect|reconnect|reconnecting|refused)', BUG, ...DATABASE_WORDS],
  },
  { phrases: ['operation canceled exception'], unless: [...OUTGOING, 'timeout'] },
  {
    phrases: ['(connection reset|econnreset|forcibly closed)'],
    near: [
      '(processing of request from|kestrel|undertow|tomcat|jetty|netty|socketserver|wsgi|puma|websocket|ws|client error|from client|reading request|http nio|writing response|sending response)',
    ],
    unless: OWN_CONNECTION,
  },
];
