/** Whole records in the words of less common software, by the cause that each names. `⏎` is a line break. */
export const RARER_ERRORS = {
  'database-down': `
    psycopg2.InterfaceError: connection already closed
    django.db.utils.InterfaceError: (0, '')
    org.postgresql.util.PSQLException: This connection has been closed.
    java.sql.SQLRecoverableException: No more data to read from socket
    Mysql2::Error: MySQL client is not connected
    Error: Cannot enqueue Query after fatal error.
    MongoNetworkError: connection 5 to 10.0.1.4:27017 closed
    SqlException: Database 'shop' on server 'main' is not currently available.
    Error: read ECONNRESET⏎    at TCP.onStreamRead (node:internal/stream:217:20)⏎    at Client.query (/srv/node_modules/pg/lib/client.js:526:17)
    ERROR java.net.ConnectException: Connection refused⏎\tat com.mysql.cj.NativeSession.connect(NativeSession.java:120)
    Traceback (most recent call last):⏎  File "/srv/a.py", line 1, in run⏎  File "/v/site-packages/pymysql/connections.py", line 7, in send⏎BrokenPipeError: [Errno 32] Broken pipe`,
  'stale-connections': `
    WARN HikariPool-1 - Failed to validate connection PgConnection@1 (This connection has been closed.)
    [mysql] packets.go:122: closing bad idle connection: EOF`,
  'database-failover': `
    MongoServerError: node is recovering
    Started cross AZ failover to DB instance: shop`,
  'database-slow': `
    KnexTimeoutError: Defined query timeout of 5000ms exceeded when running query.
    ERROR db query failed: context deadline exceeded`,
  'database-lock-contention': `
    LOG:  process 12 acquired ShareLock on transaction 45 after 9000.1 ms`,
  'database-replication-lag': `
    FATAL:  terminating walreceiver due to timeout
    ERROR the replica is 300s behind its primary`,
  'pool-exhausted': `
    SequelizeConnectionError: Timed-out waiting to acquire database connection
    ActiveRecord::ConnectionTimeoutError: could not obtain a database connection within 5.000 seconds
    Timeout::Error: Waited 5 sec`,
  'dependency-down': `
    An error occurred (InternalFailure) when calling the SendMessage operation: try again
    NotEnoughReplicasException: Messages are rejected since there are fewer in-sync replicas than required.
    Memcached::ServerIsMarkedDead: cart-7
    PrematureCloseException: Connection prematurely closed BEFORE response
    ERROR java.net.ConnectException: Connection refused⏎\tat com.shop.Pay.call(Pay.java:4)⏎\tat com.mysql.cj.Hook.run(Hook.java:1)
    {"level":"info","msg":"sync ended","err":"list the bucket: 503 Service Unavailable"}`,
  'dependency-slow': `
    httpx.ReadTimeout
    ERROR call to pricing timed out after 5s
    asyncio.exceptions.TimeoutError`,
  'network-blocked': `
    ConnectTimeoutError: Connect timeout on endpoint URL: "https://ssm.eu-west-1.amazonaws.com/"
    ERROR Post "https://sts.amazonaws.com/": dial tcp 192.0.2.1:443: i/o timeout`,
  'access-denied': `
    redis.exceptions.AuthenticationError: Authentication required.
    CannotPullContainerError: failed to resolve ref "shop": unexpected status code [manifests 1]: 403 Forbidden
    An error occurred (403) when calling the HeadObject operation: Forbidden
    access to vhost 'shop' refused for user 'worker'`,
  'configuration-error': `
    An error occurred (StateMachineDoesNotExist) when calling the StartExecution operation: none
    ERROR A value must be supplied for --signing_key.
    Error: supabaseUrl is required.
    FileNotFoundError: [Errno 2] No such file or directory: 'config.yaml'
    WARNING server login failed: FATAL database "shop" does not exist`,
  'missing-module': `
    Error: spawn ffmpeg ENOENT`,
  'disk-full': `
    MISCONF Errors writing to the AOF file: No space left on device`,
  'cache-memory-full': `
    Dalli::DalliError: Response error 130: Out of memory`,
  'quota-exceeded': `
    An error occurred (OverLimit) when calling the AddPermission operation: 10 actions`,
  throttling: `
    ERROR Quota exceeded for quota metric 'Reads' and limit 'Reads per minute'`,
  'payload-too-large': `
    <_InactiveRpcError of RPC that terminated with:⏎\tstatus = StatusCode.RESOURCE_EXHAUSTED⏎\tdetails = "Received message larger than max (5 vs. 4)"
    level=debug msg="batch not written" e="Broker: Message size too large"`,
  'consumer-stopped': `
    ExpiredIteratorException: Iterator expired.
    ERROR PRECONDITION_FAILED - consumer ack timed out on channel 1`,
  'queue-backlog': `
    INFO The audit queue is overloaded
    ERROR Failed to allocate memory within the configured max blocking time 60000 ms`,
  'service-slow': `
    WARNING: [pool www] child 8, script '/a.php' executing too slow (10.2 sec), logging`,
  'instance-unhealthy': `
    kernel: INFO: task jbd2 blocked for more than 122 seconds.`,
};

/** Errors of the service's own business, in words that a fault has too. */
export const LOOKALIKES = `
  ValidationError: coupon has expired
  ERROR daily limit exceeded for card transfers
  ERROR maximum number of items in the basket reached
  ERROR account is locked after too many attempts
  ERROR gift certificate is invalid
  ERROR password reset link has expired
  ERROR Seat pool is exhausted for flight 12
  ERROR withdrawal failed: insufficient funds
  ERROR booking failed: room is not available
  ERROR ValidationError: "password" is required
  java.sql.SQLException: Operation not allowed after ResultSet closed
  ERROR TransactionAbortedException: The transaction has aborted.
  Error: {success: false}
  javax.net.ssl.SSLHandshakeException: Received fatal alert: protocol_version
  ERROR the download ended with HTTP 404
  ERROR sql: no rows in result set
  An error occurred (NoSuchKey) when calling the GetObject operation: The specified key does not exist.
  ERROR unexpected EOF while parsing the uploaded CSV
  ERROR error sending response: json: unsupported value: NaN`;

/** Each is logged as an error, or reads like one, while nothing is wrong. */
export const FALSE_ALARMS = `
  [error] [client 203.0.113.9] Invalid method in request \\x03
  [Sat Mar 01 11:59:00.1 2025] [core:error] [pid 2:tid 1]⏎[client 203.0.113.9:4000] AH10244: invalid URI path
  [Sat Mar 01 11:59:00.1 2025] [authz_core:error] [pid 1215:client 203.0.113.9:4000 on tid ⏎13] AH01630: client denied by server configuration
  Error: Handshake failed. An unexpected TLS packet was received.
  ERROR relay client 203.0.113.9:4000: read EOF
  ERROR websocket: close 1006 (abnormal closure): unexpected EOF
  ERROR ModSecurity: Access denied with code 403 (phase 2).
  ERROR Login failed for user bob from 203.0.113.9: wrong password
  sshd[1]: pam_unix(sshd:auth): authentication failure; rhost=203.0.113.9
  asyncio.exceptions.CancelledError
  ERROR accept tcp [::]:80: use of closed network connection
  npm ERR! signal SIGTERM
  ERROR InvalidReceiveException: Invalid receive (size = 1195725856 larger than 104857600)
  ERROR 404 Not Found: The requested URL was not found on the server.
  ERROR Unhandled rejection⏎Error: request aborted
  [Warning] IP address '203.0.113.9' could not be resolved: Name or service not known
  ERROR WebSocket is already in CLOSING or CLOSED state.
  ERROR the lock file is stale; this is harmless
  [ERROR] INFO: Started server process [1]
  ERROR [stderr] WARNING: the font cache is old
  Bucket not found, creating it
  WARN CPU usage at 12%
  INFO Throttled 0 requests in the last minute
  Blocked IP 203.0.113.9 after 5 attempts
  Shop::Order (0.3ms) SELECT 1
  {"level":"debug","msg":"cache lookup","error":"redis: nil"}`;
