import { exitCode, sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** The name of a variable of the environment. A web server puts a request's headers under such names too. */
const NAME = String.raw`\b(?!HTTP_|CONTENT_|REMOTE_|REQUEST_|ERR_|ER_)(?:[A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,60}|PORT|HOST|TOKEN|SECRET|REGION|ENV|ENVIRONMENT|PASSWORD|STAGE|BUCKET)\b`;
const LOOKED_UP =
  'KeyError|key not found|[Uu]ndefined (?:array key|index|constant|variable)|[Mm]issing(?: required)?|NotPresent|[Pp]lease set(?: the)?';
const UNSET =
  '(?:is |was )?(?:not (?:set|defined|found|configured|provided)|missing|required|undefined|unset|empty)|must be (?:set|defined|provided|configured)';
const SETTING =
  '(environment variable|environment variables|env var|env vars|env variable|env variables|configuration|config|config file|configuration file|setting|settings|connection string|dsn|database url)';

/** What keeps a build from running at all. */
export const STARTUP: readonly Signature[] = [
  {
    id: 'missing-module',
    cause: 'missing-module',
    shows: 'a module or library that is not in the build',
    inCode: true,
    phrases: [
      /\bLoadError\b|Class \\?["'][\w\\]{1,200}["'] not found/,
      ...lines(`
        no module named
        module not found
        cannot find (module|package)
        cannot import (module|name)
        (import module|no class def found|unsatisfied link|no such method) error
        (class|dll|gem) not found exception
        cannot load (such file|file or assembly|shared library|dynamic library|native binding|driver class)
        (cannot open shared object file|error while loading shared libraries|error loading shared library|dll load failed)
        (library not loaded|err dlopen failed|err package path not exported|bundler gem not found|gem missing spec)
        cannot find or load main class
        cannot find ... in (any of sources|locally installed gems)
        (failed opening required|cannot find driver|no suitable driver|distribution not found|cannot locate bindings file)
        cannot locate ... in inc
        version glibc ... not found
        undefined function error ... module ... not available
        executable file not found in`),
    ],
    loose: [
      '(module|package|library|gem|assembly|extension|plugin|driver) ~ (not installed|cannot be found)',
      'missing (required |)(module|package|library|gem|dependency|dependencies)',
      '(command not found|symbol lookup error)',
      /\bImportError\b/,
    ],
    // A class whose initialiser threw is there, and so is a module that imports itself.
    unless: ['(cannot initialize class|circular import|partially initialized module|chunk load error)'],
  },
  {
    id: 'bad-setting',
    cause: 'configuration-error',
    shows: 'a setting that is missing or wrong',
    inCode: true,
    phrases: [
      new RegExp(String.raw`(?:${LOOKED_UP})\W{1,8}${NAME}`),
      sqlState('3d000'),
      ...lines(`
        (unbound variable|parameter not set|parameter null or not set|improperly configured|undefined value error)
        (environment|env) (variable|variables|var|vars) (not set|not found|not defined|missing|required)
        (missing|undefined|invalid) (required |)(environment|env) (variable|variables|var|vars)
        cannot fetch environment variable
        cannot (resolve placeholder|bind properties under|configure data source|determine suitable driver class)
        validation (error|errors) for ... settings
        no configuration setting found
        missing (secret key base|encryption key|region|required configuration|required config|required setting)
        (no region error|region missing|must specify region|cannot load region|no application encryption key)
        connection string property not initialized
        cannot parse (sqlalchemy|rfc 1738) url
        (unknown directive|directive not allowed here|bad directive or wrong number)
        configuration file ... test failed
        (create container config error|ah 00526|no database error)
        secret or private key must have a value`),
    ],
    loose: [
      new RegExp(String.raw`${NAME}\W{1,4}(?:(?:env\w{0,8} )?var\w{0,5} |setting )?(?:${UNSET})`),
      `${SETTING} ~ (missing|not set|unset|invalid|not found|not defined|malformed|must be set|not valid|unrecognized)`,
      '(environment variable|env var|env variable) ... (not set|not found|not defined|missing|required|must be set)',
      '(cannot load|cannot parse|cannot read|error loading|error parsing|error reading|error in) (config|configuration|settings)',
      '(configuration|config|config validation|settings|configuration errors|options validation) (error|exception)',
      '(misconfigured|misconfiguration|not configured)',
      /\[emerg\].{1,200} in \S{1,200}\.conf:\d/,
    ],
  },
  {
    id: 'syntax-error',
    cause: 'crash-loop',
    shows: 'a source file that cannot be run',
    inCode: true,
    phrases: [
      /\b(?:IndentationError|TabError|PHP Parse error)|syntax error, unexpected .{1,200}\(SyntaxError\)|syntax errors? found/,
      '(user code syntax error|err require esm|unsupported class version error|exec format error)',
    ],
    also: [
      {
        phrases: lines(`
          invalid (syntax|character|decimal literal|or unexpected token|left hand side)
          (unexpected|unterminated) (token|identifier|string|number|end of input|reserved word|eof while|character after|triple)
          (never closed|unmatched|expected|eol while scanning|f string|outside function|outside a module|only valid in async)
          (after argument list|missing parentheses|missing initializer|already been declared|does not provide an export)`),
        near: [/\bSyntaxError\b/],
        // Data that cannot be parsed is reported with the same class.
        unless: [/JSON|GraphQL|\bXML|SQL|at or near|psycopg|PG::|body-parser/],
      },
    ],
  },
  {
    id: 'boot-failed',
    cause: 'crash-loop',
    shows: 'the service failing as it starts',
    inCode: true,
    vague: true,
    phrases: lines(`
      (worker|app|application|server|container|web server) cannot (boot|start|load)
      (application|app|server|context) (startup|run|initialization|start) failed
      cannot (load app|load application|start worker|start application|start server|start web server|find application)
      (exception in worker process|error loading asgi app|no python application found|no app loaded|error starting application context)
      (crash loop|crash looping|back off restarting failed container|early termination of worker)
      (start request repeated too quickly|start limit hit|too many start retries|too many unstable restarts)
      (exited too quickly|respawning too fast|reached max restart intensity|app crashed|error r10)
      application ... exited ... start ... returned error`),
    loose: [
      '(startup|start up|boot|bootstrap) (failed|failure|error)',
      '(error|exception|crashed|failed) (during|on|at) (startup|boot)',
    ],
  },
  {
    id: 'task-stopped',
    cause: 'service-down',
    shows: 'the service failing to start or stay up',
    phrases: [
      '(eaddrinuse|address already in use|address in use|image pull back off|err image pull)',
      'port ... already (in use|allocated)',
    ],
  },
  {
    id: 'programming-error',
    cause: 'application-error',
    shows: 'a mistake in the code',
    inCode: true,
    vague: true,
    phrases: [
      /\b(?:Type|Name|Attribute|Key|Index|Reference|UnboundLocal|ZeroDivision|DivisionByZero|NoMethod|Recursion|StackOverflow|ArgumentCount|NotImplemented|FunctionClause|CaseClause|Match|UndefinedFunction|BadMap|Arithmetic)Error\b|ParseError\(code/,
      ...lines(`
        (null pointer|null reference|class cast|invalid cast|arithmetic|divide by zero|concurrent modification) exception
        (index out of bounds|index out of range|slice bounds out of range|maximum call stack size exceeded)
        (nil pointer dereference|assignment to entry in nil map|interface conversion|integer divide by zero)
        concurrent map (writes|read and map write|iteration and map write)
        (call to undefined function|call to undefined method|call to member function|undefined method|undefined local variable)
        (cannot read properties of|cannot read property|unwrap on none value)`),
    ],
    // Node's fetch reports a failed connection as a TypeError.
    unless: ['type error (fetch failed|terminated|cannot fetch|network)'],
  },
  {
    id: 'native-crash',
    cause: 'application-error',
    shows: 'the process crashing',
    vague: true,
    phrases: [exitCode('139'), '(segmentation fault|segfault|sigsegv|core dumped|signal 11)'],
  },
];
