import { sqlState } from './codes.ts';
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
      /^(?:\S{0,20}sh: (?:line )?\d{1,6}: |exec:? )\S{1,200}: (?:not found|no such file or directory)/,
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
        executable file not found in
        (no required module provides package|cannot load module|cannot resolve module|cannot resolve import)
        (is not installed run|is not in the bundle|not part of the bundle)
        (no module found|package not found error|type load exception|missing method exception|no such field error)
        assembly specified in the application dependencies manifest
        (invalid elf header|compiled against a different node|wrong elf class|specified module could not be found)
        cannot (load|find|access) (jar|jarfile|plugin|extension)
        unknown driver ... forgotten import
        cannot locate the query engine`),
    ],
    loose: [
      '(module|package|library|gem|assembly|extension|plugin|driver) ~ (not installed|cannot be found)',
      'missing (required |)(module|package|library|gem|dependency|dependencies)',
      '(command not found|symbol lookup error)',
      /\bImportError\b/,
      '(please|need to|must|try) install ... (package|module|gem|extension|library)',
      '(pip|npm|gem|bundle|composer) (install|require)',
      '(cannot load|cannot import) ~ (module|library)',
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
        secret or private key must have a value
        required (key|property|configuration property|setting|option|flag) ... (missing value|not set|not found|missing|no default)
        (flag provided but not defined|unrecognized configuration parameter|unknown configuration option|unknown setting|unrecognized vm option)
        config profile ... cannot be found
        (invalid connection string|invalid dsn|invalid database url|database configuration does not specify|format of the initialization string)
        invalid value ... for configuration
        value cannot be null parameter connection string
        api key client option must be set
        configuration (property|key|option|value|parameter) ... (not defined|not set|not found|is missing)`),
    ],
    loose: [
      new RegExp(String.raw`${NAME}\W{1,4}(?:(?:env\w{0,8} )?var\w{0,5} |setting )?(?:${UNSET})`),
      `${SETTING} ~ (missing|not set|unset|invalid|not found|not defined|malformed|must be set|not valid|unrecognized)`,
      '(environment variable|env var|env variable) ... (not set|not found|not defined|missing|required|must be set)',
      '(cannot load|cannot parse|cannot read|error loading|error parsing|error reading|error in) (config|configuration|settings)',
      '(configuration|config|config validation|settings|configuration errors|options validation) (error|exception)',
      '(misconfigured|misconfiguration|not configured)',
      /\[emerg\].{1,200} in \S{1,200}\.conf:\d/,
      '(unknown|unsupported|invalid|missing) (configuration|config) (option|key|value|parameter|property|field)',
      '(must|need to|please) (set|specify|provide|configure) ... (environment variable|env var|config|configuration)',
      'no (api key|secret key|database url|connection string) (provided|set|found|specified|configured)',
      /(?:secret|configmap) "[\w.-]{1,99}" not found|\byaml: (?:line \d|unmarshal)/,
      '(api key|secret key|client id|client secret|dsn|region|bucket name) (is required|not set|not provided|must be set|is missing)',
      '(uri|url|connection string) ... must be a string',
      'no (config|configuration) file (found|specified)',
      'cannot (find|open|locate) (config|configuration|settings)',
      new RegExp(String.raw`\b(?:[Ss]et|[Ee]xport|[Dd]efine) (?:the )?['"$]{1,2}${NAME}`),
      '(config|configuration|settings) file ... (not found|does not exist|no such file)',
    ],
  },
  {
    id: 'no-such-resource',
    cause: 'configuration-error',
    shows: 'calls to a bucket, queue or other resource that is not there',
    phrases: [],
    loose: [
      'no such (bucket|hosted zone|distribution|database|index)',
      '(non existent queue|parameter not found|unknown topic or partition|index not found exception)',
      '(bucket|queue|topic|exchange|vhost|hosted zone|log group|stream) (does not exist|not found)',
      'not found no (queue|exchange)',
      /\(ResourceNotFoundException\) when calling|ResourceNotFoundException: (?:Function|Requested resource|Secrets Manager)/,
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
];
