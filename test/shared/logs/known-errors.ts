/** Lines in the words of real software, by the cause that each names. One a line. */
export const KNOWN_ERRORS = {
  'file-descriptors-exhausted': `
    http: Accept error: accept tcp [::]:80: accept4: too many open files; retrying in 5ms
    Error: getaddrinfo EMFILE pricing.internal
    ERROR io error: Os { code: 24 } (os error 24)
    Error: ENOSPC: System limit for number of file watchers reached, watch '/srv'
    ERROR the worker has exhausted its file handles`,
  'out-of-memory': `
    Exception in thread "main" java.lang.OutOfMemoryError: Metaspace
    Reason: OOMKilled
    shop-web-1 exited with code 137
    /start.sh: line 3:    12 Killed                  node server.js
    [7] [ERROR] Worker (pid:41) was sent SIGKILL! Perhaps out of memory?
    terminate called after throwing an instance of 'std::bad_alloc'
    heroku[web.1]: Error R14 (Memory quota exceeded)`,
  'disk-full': `
    Error: ENOSPC, write
    System.IO.IOException: There is not enough space on the disk.
    OSError: [Errno 122] Disk quota exceeded
    ERROR upload refused: the media volume is full`,
  'database-storage-full': `
    ERROR:  could not extend file "base/1/2": No space left on device
    pymysql.err.OperationalError: (1114, "The table 'carts' is full")
    sqlite3.OperationalError: database or disk is full
    ORA-01653: unable to extend table SHOP.ORDERS by 128 in tablespace USERS`,
  'workers-exhausted': `
    WARNING: [pool www] server reached pm.max_children setting (5), consider raising it
    *** uWSGI listen queue of socket ":8000" (fd: 3) full !!! (101/100) ***
    [alert] 7#7: 768 worker_connections are not enough
    java.util.concurrent.RejectedExecutionException: Task a rejected from b[Running, pool size = 8]
    ERROR dispatch failed: WorkerPoolSaturated`,
  'database-connections-exhausted': `
    (1040, 'Too many connections')
    ERROR login failed (SQLSTATE 53300)
    ORA-12516: TNS:listener could not find available handler`,
  'database-auth-failure': `
    MongoServerError: Authentication failed.
    Microsoft.Data.SqlClient.SqlException: Login failed for user 'shop'.
    SQLSTATE[08006] [7] connection to server at "db", port 5432 failed: FATAL:  role "shop" does not exist`,
  'database-read-only': `
    pymongo.errors.NotPrimaryError: not primary
    OperationalError: attempt to write a readonly database
    Error 1290 (HY000): refused`,
  'database-lock-contention': `
    SqliteException: SQLite Error 5: 'database is locked'.
    Transaction (Process ID 7) was deadlocked on lock resources and has been chosen as the deadlock victim.
    ActiveRecord::LockWaitTimeout`,
  'schema-mismatch': `
    (1146, "Table 'shop.carts' doesn't exist")
    The column \`shop.Cart.total\` does not exist in the current database.
    SqlException: Invalid object name 'dbo.Carts'.`,
  'dns-failure': `
    SocketError: Failed to open TCP connection to pay:443 (getaddrinfo: Name does not resolve)
    urllib3.exceptions.NameResolutionError: Failed to resolve 'pay.example.com' ([Errno -2])
    ** (Mint.TransportError) non-existing domain
    [error] 7#7: *1 pay.example.com could not be resolved (3: Host not found)`,
  'certificate-invalid': `
    Error: UNABLE_TO_VERIFY_LEAF_SIGNATURE
    Get "https://pay": tls: failed to verify certificate: x509: certificate signed by unknown authority
    AuthenticationException: The remote certificate is invalid because of errors in the certificate chain: NotTimeValid`,
  'network-blocked': `
    dial tcp 10.0.0.9:443: connect: operation not permitted
    OSError: [Errno 101] Network is unreachable`,
  'payload-too-large': `
    [error] 7#7: *1 client intended to send too large body: 2000000 bytes
    rpc error: code = ResourceExhausted desc = grpc: received message larger than max (5 vs. 4)
    AxiosError: Request failed with status code 413
    ERROR the attachment is too big to send`,
  'quota-exceeded': `
    openai.RateLimitError: Error code: 429 - You exceeded your current quota
    An error occurred (ServiceQuotaExceededException) when calling the CreateJob operation
    ERROR TooManyRules: The maximum number of rules has been reached
    ERROR api error WidgetLimitExceeded: no more
    ERROR send failed: monthly email allowance used up`,
  throttling: `
    An error occurred (SlowDown) when calling the PutObject operation
    requests.exceptions.HTTPError: 429 Client Error: for url: https://pay.example/charges
    ERROR call failed: rate_limit_exceeded`,
  'credentials-expired': `
    ExpiredTokenException: The security token included in the request is expired (Status Code: 403)
    io.jsonwebtoken.ExpiredJwtException: JWT expired at noon
    ERROR sync failed: the API key for billing has expired`,
  'access-denied': `
    Error: EACCES: permission denied, open '/srv/a'
    rpc error: code = PermissionDenied desc = no
    HTTPError: 401 Client Error: Unauthorized for url: https://pay.example`,
  'missing-module': `
    ModuleNotFoundError: No module named 'shelf'
    Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'shelf'
    java.lang.NoClassDefFoundError: com/example/Shelf
    ./shop: error while loading shared libraries: libshelf.so.1
    app.rb:1:in 'require': cannot load such file -- shelf (LoadError)`,
  'configuration-error': `
    KeyError: 'S3_BUCKET'
    ERROR upload failed: NoSuchBucket
    app.rb:1:in 'fetch': key not found: "QUEUE_URL" (KeyError)
    panic: required key DATABASE_URL missing value
    Error: STRIPE_KEY must be set
    IllegalArgumentException: Could not resolve placeholder 'queue.url' in value
    nginx: [emerg] unexpected "}" in /etc/nginx/nginx.conf:12`,
  'crash-loop': `
    gunicorn.errors.HaltServer: <HaltServer 'Worker failed to boot.' 3>
    SyntaxError: '(' was never closed
    SyntaxError: Unexpected token '}'
    shop.service: Start request repeated too quickly.
    APPLICATION FAILED TO START`,
  'pool-exhausted': `
    PoolTimeoutError
    ERROR request failed: pool_timeout
    ERROR the pool timed out
    ActiveRecord::ConnectionTimeoutError: could not obtain a connection from the pool within 5.000 seconds
    ** (DBConnection.ConnectionError) connection not available and request was dropped from queue after 900ms
    ERROR the pool of connections is depleted`,
  'database-down': `
    ERROR org.postgresql.util.PSQLException: it broke | Caused by: java.net.SocketException: Broken pipe
    [mysql] packets.go:37: write tcp 10.0.0.1:5->10.0.0.2:3306: write: broken pipe
    Connection is not available, request timed out | Caused by: SQLException: Connection refused
    ERROR PG::ConnectionBad: PQsocket() can't get socket descriptor
    ServerSelectionTimeoutError: mongo:27017: timed out`,
  'database-slow': `
    SqlException: Execution Timeout Expired.
    PSQLException: An error | Caused by: java.net.SocketTimeoutException: Read timed out`,
  'dependency-down': `
    ConnectTimeout: HTTPSConnectionPool(host='pay', port=443): Max retries exceeded (Caused by ConnectTimeoutError())
    TypeError: fetch failed | [cause]: Error: connect ECONNREFUSED 10.0.0.1:80
    Net::OpenTimeout: Failed to open TCP connection to pay:443
    ERROR ApiException: upstream connect error or disconnect/reset before headers
    redis.exceptions.ConnectionError: Error 32 while writing to socket. Broken pipe.`,
  'dependency-slow': `
    ReadTimeout: HTTPSConnectionPool(host='pay', port=443): Read timed out. (read timeout=5)
    AxiosError: timeout of 5000ms exceeded
    ERROR Get "http://pay/a": context deadline exceeded (Client.Timeout exceeded while awaiting headers)
    Error: 4 DEADLINE_EXCEEDED: Deadline exceeded`,
  'service-down': `
    [crit] 7#7: *1 connect() to unix:/run/shop.sock failed (2: No such file or directory) while connecting to upstream
    [proxy:error] [pid 7] (111)Connection refused: AH00957: HTTP: attempt to connect to 127.0.0.1:8000 (*) failed
    [WARNING] (1) : Server shop/web1 is DOWN, reason: Layer4 connection problem, info: "Connection refused"
    "GET /a HTTP/1.1" 503 UF 0 91 2 - "-" "curl"`,
  'service-slow': `
    [error] 7#7: *1 upstream timed out (110: Connection timed out) while reading response header from upstream
    [7] [CRITICAL] WORKER TIMEOUT (pid:41)
    [41] [ERROR] Error handling request /orders | SystemExit: 1
    10.0.0.1:4 web shop/web1 0/0/1/-1/30001 504 194 - - sH-- 1/1/0/0/0 0/0 "GET /a HTTP/1.1"`,
  'cache-memory-full': `
    ERROR SERVER_ERROR out of memory storing object`,
  'database-cpu-saturation': `
    WARN high CPU on the database`,
  'database-failover': `
    MongoServerError: InterruptedDueToReplStateChange`,
  'database-replication-lag': `
    ERROR:  canceling statement due to conflict with recovery`,
  'stale-connections': `
    FATAL:  terminating connection due to idle-session timeout`,
  'traffic-surge': `
    TCP: Possible SYN flooding on port 443. Sending cookies.`,
  'instance-unhealthy': `
    ERROR i-0a1: instance status check failed`,
  'job-missed': `
    WARNING Run time of job "report" was missed by 0:00:09`,
  'queue-backlog': `
    The mail queue is full, dropping a message`,
  'function-timeout': `
    Task timed out after 3.00 seconds`,
  'consumer-stopped': `
    WARN consumer poll timeout has expired. This means that the loop spends too much time`,
  'dead-letters': `
    ERROR message 7 failed five times, moving it to the dead-letter queue`,
  'application-error': `
    TypeError: connect() got an unexpected keyword argument 'pool_size'
    AttributeError: 'Token' object has no attribute 'expired'
    KeyError: 'price'
    KeyError: 'HTTP_REFERER'
    panic: runtime error: invalid memory address or nil pointer dereference
    NoMethodError (undefined method 'total' for nil)`,
};

/** Errors whose words come close to a known one's. */
export const UNKNOWN_ERRORS = `
  SyntaxError: Unexpected token < in JSON at position 0
  ERROR query failed: duplicate key value violates unique constraint "carts_pkey"
  ERROR DataError: Data too long for column 'name' at row 1
  ERROR o.s.s.w.AccessDeniedHandlerImpl the page could not be drawn
  ERROR could not render /docs/errors/out-of-memory
  shop.config ERROR the basket is empty
  ERROR the maximum number of retries has been reached
  AssertionError: unreachable code
  shop.BasketException: no such basket here (Status Code: 422)
  RejectedExecutionException: Task a rejected from b[Terminated, pool size = 0]`;

export const NOISE = `
  http: TLS handshake error from 203.0.113.9:4000: EOF
  [crit] 7#7: *1 SSL_do_handshake() failed (SSL: error:0A00006C:SSL routines::bad key share) while SSL handshaking
  ERROR code 400, message Bad request version ('x')
  ERROR org.apache.catalina.connector.ClientAbortException: java.io.IOException: Connection reset by peer
  BrokenPipeError: [Errno 32] Broken pipe
  ERROR list orders: database query: context canceled
  LOG:  could not receive data from client: Connection reset by peer
  [error] 7#7: *1 open() "/srv/www/.env" failed (2: No such file or directory), client: 203.0.113.9, request: "GET /.env HTTP/1.1"
  FATAL ActionController::RoutingError (No route matches [GET] "/wp-login.php"):
  ERROR Invalid HTTP_HOST header: '203.0.113.1'.
  ERROR (node:7) [DEP0040] DeprecationWarning: The punycode module is deprecated.
  "GET /orders HTTP/1.1" 499 0
  [proxy_fcgi:error] AH01071: Got error 'PHP message: PHP Notice: Undefined index: page in /srv/a.php'
  [7] [ERROR] Worker (pid:41) was sent SIGTERM!
  System.OperationCanceledException: The operation was canceled.
  {"level":"error","msg":"request errored","method":"GET","path":"/nothing.php","status":404}`;
