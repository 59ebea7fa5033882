import { errno } from './codes.ts';
import { lines } from './signature.ts';

/** What the system says of a connection that could not be made. */
export const REFUSED = [
  errno('111|113'),
  ...lines(`
    (econnrefused|connection refused|actively refused|refused the connection|ehostunreach|ehostdown|no route to host|host unreachable)
    connect (etimedout|timeout)
    connect connection timeout
    dial tcp ... io timeout
    request canceled while waiting for connection`),
];

/** What clients say of one. The line may go on to give a better reason. */
export const NOT_CONNECTED = lines(`
  cannot (connect|reach|establish connection|establish new connection|open tcp connection|open connection|reconnect)
  (connection|connect|connection attempt|connection attempts|connect call) (failed|error|exception)
  connection (timeout|cannot be established|not established)
  connection to ... (failed|refused|timeout|cannot be established)
  (error|timeout|timeout while|failed) connecting
  timeout during connection
  no (server|servers|instances|hosts|nodes) available
  (exception opening socket|cannot ping|cannot dial|error dialing|connection establishment failed)
  (dial error|dial tcp|dial unix|open timeout|etimedout)
  (host|server|service|endpoint|node|broker|cluster|api|database|db) ~ (unreachable|not responding|marked dead|marked down)
  (endpoint|api|upstream|provider|backend|remote server|remote service) (unavailable|down|offline)`);

/** A connection was made, and then lost. */
export const CUT = lines(`
  (broken pipe|epipe|connection reset|econnreset|forcibly closed|unexpected eof|eof detected)
  connection (unexpectedly |already |)(closed|lost|terminated|aborted|dropped|broken|severed|interrupted)
  connection (to|with) ... (lost|dropped|broken)
  (lost|closed|broken) connection`);

/** What a driver says when it is asked to use a connection that has died. Too common to mean anything elsewhere. */
export const DEAD = lines(`
  (not connected|no longer connected|client closed|connection ended|connection loss|connection not open|connection unusable)
  (end of stream|eof|socket closed|socket exception|socket error|network error|server disconnected|server went away)
  (channel closed|disconnect exception|disconnected after|read error on connection|error while reading line)
  connection ... (closed|reset|terminated|killed)`);

/** A connection was made, and no answer came over it in time. */
export const NO_ANSWER = [
  'read tcp ... io timeout',
  '(read|socket|receive|response|headers|body) timeout (exception|error)',
  /[Rr]ead timed out|Net::ReadTimeout|ReadTimeout\b[:(]|Timeout (?:during )?reading/,
];

/** Words that show that the service was the client of a connection, and not its server. */
export const OUTGOING = [
  '(urllib 3|requests exceptions|httpx|httpcore|aiohttp client|client os error|botocore|axios|undici|fetch|guzzle|curl)',
  '(okhttp|feign|rest template|web client|http client|resource access exception|sdk client|faraday|excon|reqwest)',
  '(http request exception|net http|connection pool|rpc error|calling|upstream|for url|ldap|connection broken)',
  /\b(?:Get|Post|Put|Patch|Delete|Head) \\?"https?:|\('Connection aborted/,
];
