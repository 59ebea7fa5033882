import type { Wording } from '../phrasebook.ts';
import { OWN_CONNECTION } from './hang-ups.ts';
import { lines } from './signature.ts';

/** What is not a request at all, or not one that the server speaks. */
export const SCANNED: readonly Wording[] = [
  // Kafka takes the first bytes of an HTTP request or a TLS greeting for a size.
  { phrases: ['invalid receive size (1195725856|1347375956|369295616|369295617|369295618|369296128|369296129)'] },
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
      invalid (method in request|header token|header name|header value char|http format|http version|chunk size|host header|startup packet)
      (malformed http request|malformed http version|malformed request line|malformed host header|bad status line 400|illegal request|invalid preface|invalid protocol identification)
      (mod security|first record does not look like a tls handshake from|possible security attack detected)
      (user name specified in startup packet|does not conform to rfc|not a multipart request|cannot find server action|not ssl record exception)
      (error reading the headers|client denied by server config|attempt to invoke directory as script|client sent malformed|client used wrong)
      (while reading proxy protocol|invalid cookie header|not allowed by cors|message unsupported method|code 404 message)
      (bot detected|blocked user agent|path traversal attempt|malicious path|malicious request|unsupported upgrade request)
      request method ... not supported
      (bad protocol version identification|banner exchange|no matching key exchange method|unknown protocol from)
      (illegal hex characters in escape|invalid url escape|uri malformed|invalid byte sequence in request)
      (kex exchange identification|did not receive identification string|failed password for invalid user|ip spoof attack)
      ah (00127|00566|00567|02429|02430|01996|02042|02033|00126|10244|01276|01630|01797|00128|01264|02032|00135)`),
  },
  {
    phrases: lines(`
      (ssl do handshake failed|ssl read failed|ssl write failed|ssl shutdown failed|ssl handshake failure|tls client error|ssl accept error)
      (no shared cipher|bad key share|inappropriate fallback|version too low|no cipher suites in common|client hello)
      (handshake failed|handshake error|error during handshake|cannot handshake) ... (from|client|eof|packet|wrong version|non properly|pull function|no certificate)
      (unexpected tls packet|non properly terminated|unsupported version received|http request on https|http request to an https)
      (unsupported ssl version|client requested protocol)
      ssl (routines |)(http request|unexpected eof while reading|unsupported protocol|unknown protocol)`),
    unless: OWN_CONNECTION,
  },
];

/** A visitor asked for what is not there, or in a way that is not allowed. */
export const NOT_THERE: readonly Wording[] = [
  {
    phrases: [
      /open\(\) ".{1,500}" failed \(\d{1,2}: (?:No such file|Not a directory).{1,200}request: |" is not found \(\d: No such file/,
      /ActionController::(?:BadRequest|Unknown|Routing|Invalid)|\bNot Found: \/|File does not exist: \/|\bCannot (?:GET|POST|HEAD) \/|\bResolved \[org\.springframework\.(?:web|http)\./,
      ...lines(`
        (controller routing error|no route matches|not found http exception|no route error|no resource found exception)
        (no handler found exception|no static resource|cannot find resource for full path|controller unknown format)
        (primary script unknown|directory index of|access forbidden by rule|not found or cannot stat)
        (werkzeug exceptions not found|method not allowed http exception|http request method not supported)
        (invalid authenticity token|csrf token missing|csrf verification failed|csrf cookie not set)
        (controller unknown http method|mime negotiation invalid type|query parser invalid parameter|invalid cross origin request)
        (http media type not acceptable|http media type not supported|missing servlet request parameter|no mapping for|no mapping found for http)
        (controller for path|public action method) ... not found
        (no route found for|no matching route|ws rs not found exception|ws rs not allowed exception)
        (session data corrupted|dav exception not authenticated|dav exception not found)
        (antiforgery token|invalid csrf token|csrf token mismatch|token mismatch exception|csrf error|cannot verify csrf|suspicious operation|bad http request exception)`),
    ],
  },
  {
    phrases: [
      '(404 not found|http 404|requested url not found|route not found|page not found|405 method not allowed|406 not acceptable|range not satisfiable|unknown route|no route to handle|not found error not found|bad request error bad request)',
    ],
    unless: [...OWN_CONNECTION, '(returned|responded|response|request failed|download)'],
  },
  {
    phrases: [/favicon\.ico|robots\.txt|apple-touch-icon|wp-login\.php|\/\.env HTTP/],
    near: ['(404|not found|no such file|enoent)'],
  },
];

/** Someone's login to the service, as against the service's own to something else. */
export const BAD_LOGINS: readonly Wording[] = [
  {
    phrases: [
      /\[preauth\]|\bsshd:auth\b|SASL (?:LOGIN|PLAIN) authentication failed: |UnauthorizedException: Unauthorized$|user "[^"]{0,99}"(?: was not found in|: password mismatch)/,
      ...lines(`
        (no user password provided for basic authentication|failed password for|possible break in attempt)
        ah (01617|01618|01614|01631)`),
    ],
  },
  {
    phrases: lines(`
      (invalid username|failed login|failed logon|login attempt|authentication bad credentials exception|username not found exception)
      (login|authentication) failed (for|from) ... (from|ip|wrong password|invalid password)
      (invalid|incorrect|wrong) (email or password|login attempt)
      (anonymous user|user not logged in|user not authenticated|full authentication required)`),
    unless: OWN_CONNECTION,
  },
];
