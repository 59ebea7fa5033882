const DOWN = 'connection to server at "db" (10.0.0.2), port 5432 failed';
const PYTHON = `Traceback (most recent call last):
  File "/usr/lib/python3.12/site-packages/web/app.py", line 880, in dispatch
    return view(**arguments)
           ^^^^^^^^^^^^^^^^^
  File "/srv/shop/labels.py", line 40, in save
    connection = psycopg2.connect(url)
  File "/usr/lib/python3.12/site-packages/psycopg2/__init__.py", line 122, in connect
    conn = _connect(dsn)
psycopg2.OperationalError: ${DOWN}: Connection refused
\tIs the server running on that host?
connection to server at "db" (::1), port 5432 failed: FATAL:  the root of it`;
const SAVE = '/srv/shop/labels.py:40 in save';

const JVM = `org.springframework.jdbc.CannotGetJdbcConnectionException: Failed to obtain JDBC Connection
\tat org.springframework.jdbc.DataSourceUtils.get(DataSourceUtils.java:84) ~[spring-jdbc-6.1.jar:6.1]
\tat com.example.Orders.list(Orders.java:80) ~[classes/:na]
Caused by: com.mysql.cj.jdbc.exceptions.CommunicationsException: Communications link failure

The last packet was the root of it.
\tat java.base/sun.nio.ch.Net.connect(Net.java:579) ~[na:na]
\tat com.example.Store$$SpringCGLIB$$0.save(<generated>) ~[classes/:na]
\tat com.example.Till.open(Till.java:7) ~[classes/:na]
\t... 41 common frames omitted`;

const PHP = `PHP Fatal error:  Uncaught PDOException: the root of it in /var/www/vendor/db/Connector.php:70
Stack trace:
#0 /var/www/vendor/db/Connector.php(70): PDO->__construct()
#1 /var/www/src/Store.php(40): Db\\Connector->open()
#2 /var/www/index.php(3): App\\Store->save()
#3 {main}
  thrown in /var/www/vendor/db/Connector.php on line 70`;

const NODE = `Error: could not save
    at /srv/app/node_modules/pg-pool/index.js:45:11
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async Store.save (file:///srv/app/store.js:40:11) {
  [cause]: Error: the root of it
      at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16) {
    errno: -111
  }
}`;

const DOTNET = `Npgsql.NpgsqlException (0x80004005): Failed to open
 ---> System.Net.Sockets.SocketException (111): the root of it
   at System.Net.Sockets.Socket.Connect(EndPoint remote)
   --- End of inner exception stack trace ---
   at Npgsql.NpgsqlConnection.Open()
   at Shop.Store.Save(Order order) in /src/Store.cs:line 40
   at Shop.Orders.Post() in /src/Orders.cs:line 9`;

const GO = `goroutine 7 [running]:
net/http.(*conn).serve.func1()
\t/opt/go/src/net/http/server.go:1868 +0xb9
panic({0x6a1, 0x2})
\t/opt/go/src/runtime/panic.go:920 +0x270
github.com/lib/pq.(*conn).query(0x0)
\t/home/ci/go/pkg/mod/github.com/lib/pq@v1.10.9/conn.go:12 +0x1d
example.com/shop/store.(*Store).Save(0x0, {0x4a1, 0x2})
\t/src/store/store.go:40 +0x16
created by net/http.(*Server).Serve in goroutine 1
\t/opt/go/src/net/http/server.go:3086 +0x5cb`;

const ID = '[0b1f8a52-3c0e-4d0a-9c55-1f2f3a4b5c6d]';
const RAILS = `F, [2025-03-01T11:59:00.000000 #7] FATAL -- : ${ID}`;
const RAILS_FRAME = 'app/models/store.rb:40 in save';
const prefixed = (prefix, text) => text.replace(/^/gm, prefix);

/** One failure each: its name, what was logged, and the application's top frame. Each says "the root of it". */
export const TRACES = [
  ['Flask', `[2025-03-01 11:59:00,000] ERROR in app: Exception on /export [GET]\n${PYTHON}`, SAVE],
  ['Django', `Internal Server Error: /export\n${PYTHON}`, SAVE],
  ['gunicorn', `[2025-03-01 11:59:00 +0000] [8] [ERROR] Error handling request /export\n${PYTHON}`, SAVE],
  ['uvicorn', `ERROR:    Exception in ASGI application\n${PYTHON}`, SAVE],
  ['Celery', `[2025-03-01 11:59:00,000: ERROR/ForkPoolWorker-1] Task export[1a] raised unexpected\n${PYTHON}`, SAVE],
  [
    "Celery's standard error",
    prefixed(
      '[2025-03-01 11:59:00,000: WARNING/ForkPoolWorker-1] ',
      PYTHON.split('\n\tIs')[0].replace('Connection refused', 'the root of it'),
    ),
    SAVE,
  ],
  ['Python, uncaught', PYTHON, SAVE],
  [
    'Python, with the root cause in a library',
    `Traceback (most recent call last):
  File "/app/.venv/lib/python3.12/site-packages/urllib3/connection.py", line 1, in connect
socket.gaierror: the root
of it

During handling of the above exception, another exception occurred:

${PYTHON.replace('the root of it', 'no')}`,
    SAVE,
  ],
  [
    'Python, in an exception group',
    `ERROR:    Exception in ASGI application
  + Exception Group Traceback (most recent call last):
  |   File "/srv/app/main.py", line 3, in run
  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/srv/shop/labels.py", line 40, in save
    |     open(path)
    | OSError: the root of it
    +------------------------------------`,
    SAVE,
  ],
  ['Node', NODE, '/srv/app/store.js:40 in Store.save'],
  [
    'Node, uncaught',
    `/srv/app/store.js:40\n  throw new Error('x');\n  ^\n\n${NODE}\n\nNode.js v20.1.0`,
    '/srv/app/store.js:40 in Store.save',
  ],
  [
    'Node, logged a line at a time',
    prefixed(
      '2025-03-01T11:59:00Z ERROR [api] ',
      'Error: the root of it\n    at a (node:net:1:1)\n    at save (/srv/a.js:4:1)',
    ),
    '/srv/a.js:4 in save',
  ],
  [
    'Spring',
    `2025-03-01T11:59:00.000Z ERROR 1 --- [exec-1] o.a.c.Servlet : Servlet threw exception\n\n${JVM}`,
    'com.example.Till.open(Till.java:7)',
  ],
  ['Java, uncaught', `Exception in thread "main" ${JVM}`, 'com.example.Till.open(Till.java:7)'],
  [
    '.NET',
    `fail: Microsoft.AspNetCore.Server.Kestrel[13]\n${prefixed('      ', `An unhandled exception was thrown.\n${DOTNET}`)}`,
    '/src/Store.cs:40 in Shop.Store.Save',
  ],
  ['.NET, uncaught', `Unhandled exception. ${DOTNET}`, '/src/Store.cs:40 in Shop.Store.Save'],
  [
    'Go',
    `2025/03/01 11:59:00 http: panic serving 10.0.0.1:5: the root of it\n${GO}`,
    '/src/store/store.go:40 in store.(*Store).Save',
  ],
  ['PHP', `[01-Mar-2025 11:59:00 UTC] ${PHP}`, '/var/www/src/Store.php:40'],
  ['PHP-FPM in a container', `NOTICE: PHP message: ${PHP}`, '/var/www/src/Store.php:40'],
  [
    'PHP-FPM',
    `NOTICE: PHP message: ${PHP}`.replace(
      /^.*$/gm,
      '[01-Mar-2025 11:59:00] WARNING: [pool www] child 12 said into stderr: "$&"',
    ),
    '/var/www/src/Store.php:40',
  ],
  [
    'PHP-FPM behind nginx',
    `2025/03/01 11:59:00 [error] 7#7: *1 FastCGI sent in stderr: "PHP message: ${PHP}" while reading response header from upstream`,
    '/var/www/src/Store.php:40',
  ],
  [
    'Rails',
    `${RAILS}   \n${ID} ActiveRecord::ConnectionNotEstablished (${DOWN}: No\n\tthe root of it\n):\n${ID}   
${ID} activerecord (7.0.4) lib/active_record/base.rb:1:in \`connect'\n${ID} app/models/store.rb:40:in \`save'`,
    RAILS_FRAME,
  ],
  [
    'Rails 5',
    `${RAILS}   \n${RAILS} NoMethodError (the root of it):\n${RAILS}   \n${RAILS} app/models/store.rb:40:in \`save'`,
    RAILS_FRAME,
  ],
  [
    'Rails 8',
    `${ID}   \n${ID} ActiveRecord::StatementInvalid (no)\n${ID} Caused by: PG::UndefinedTable (the root of it)\n${ID}   \n${ID} app/models/store.rb:40:in 'save'`,
    RAILS_FRAME,
  ],
  [
    'Sinatra',
    `2025-03-01 11:59:00 - PG::ConnectionBad - ${DOWN}:\nthe root of it\n:\n\t/usr/local/bundle/gems/pg-1.5/lib/pg.rb:7:in \`new'\n\t/srv/app.rb:40:in \`save'`,
    '/srv/app.rb:40 in save',
  ],
  [
    'Puma',
    `2025-03-01 11:59:00 +0000 Rack app ("GET /a" - (10.0.0.1)): #<RuntimeError: the root of it>\n/srv/app.rb:40:in \`save'\n/var/lib/gems/3.1.0/gems/puma-6/lib/puma.rb:1:in \`call'`,
    '/srv/app.rb:40 in save',
  ],
  [
    'Ruby, uncaught',
    "/usr/lib/ruby/3.1.0/socket.rb:1:in `connect': the root of it (Errno::EPIPE)\n\tfrom /srv/app.rb:40:in `save'",
    '/srv/app.rb:40 in save',
  ],
];

/** The same as fields of a JSON line. */
export const IN_FIELDS = [
  ['python-json-logger', { levelname: 'ERROR', message: 'failed', exc_info: PYTHON }, SAVE],
  ['a message', { severity: 'ERROR', message: `failed\n${PYTHON}` }, SAVE],
  [
    'structlog',
    {
      level: 'error',
      event: 'failed',
      exception: [
        {
          exc_type: 'OSError',
          exc_value: 'the root of it',
          frames: [{ filename: '/srv/shop/labels.py', lineno: 40, name: 'save' }],
        },
      ],
    },
    SAVE,
  ],
  [
    'pino',
    { level: 50, msg: 'failed', err: { type: 'Error', message: 'could not save', stack: NODE } },
    '/srv/app/store.js:40 in Store.save',
  ],
  [
    'Lambda',
    { errorType: 'Error', errorMessage: 'the root of it', stack: NODE.split('\n') },
    '/srv/app/store.js:40 in Store.save',
  ],
  ['logstash', { level: 'ERROR', message: 'failed', stack_trace: JVM }, 'com.example.Till.open(Till.java:7)'],
  [
    'Elastic',
    { 'log.level': 'ERROR', message: 'failed', 'error.stack_trace': JVM },
    'com.example.Till.open(Till.java:7)',
  ],
  [
    'Log4j',
    {
      level: 'ERROR',
      message: 'failed',
      thrown: {
        name: 'X',
        message: 'the root of it',
        extendedStackTrace: [{ class: 'com.example.Till', method: 'open', file: 'Till.java', line: 7 }],
      },
    },
    'com.example.Till.open(Till.java:7)',
  ],
  ['Serilog', { '@l': 'Error', '@mt': 'failed', '@x': DOTNET }, '/src/Store.cs:40 in Shop.Store.Save'],
  [
    'zap',
    {
      level: 'error',
      msg: 'failed',
      error: 'the root of it',
      stacktrace: 'main.save\n\t/src/main.go:40\nruntime.main\n\t/opt/go/src/runtime/proc.go:1',
    },
    '/src/main.go:40 in main.save',
  ],
  [
    'Monolog',
    {
      level_name: 'ERROR',
      message: 'failed',
      context: {
        exception: {
          class: 'PDOException',
          message: 'the root of it',
          file: '/var/www/vendor/a.php:1',
          trace: ['/var/www/src/Store.php:40'],
        },
      },
    },
    '/var/www/src/Store.php:40',
  ],
];
