import { AWS_MISSING } from './aws.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** The name of a variable of the environment. A web server puts a request's headers under such names too. */
const NAME = String.raw`\b(?!HTTP_|CONTENT_|REMOTE_|REQUEST_|ERR_|ER_)(?:[A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,60}|PORT|HOST|TOKEN|SECRET|REGION|ENV|ENVIRONMENT|PASSWORD|STAGE|BUCKET)\b`;
const LOOKED_UP =
  'KeyError|key not found|[Uu]ndefined (?:array key|index|constant|variable)|[Mm]issing(?: required)?|NotPresent|[Pp]lease set(?: the)?';
const UNSET =
  '(?:is |was )?(?:not (?:set|defined|found|configured|provided)|missing|required|undefined|unset|empty)|must be (?:set|defined|provided|configured)';
const SETTING = '(environment variable|configuration|config file|setting|settings|connection string|dsn|database url)';

/** A setting that is missing, or that names something which is not there. */
export const SETTINGS: readonly Signature[] = [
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
        environment variable (not set|not found|not defined|missing|required)
        (missing|undefined|invalid) (required |)environment variable
        cannot fetch environment variable
        cannot (resolve placeholder|bind properties under|configure data source|determine suitable driver class)
        validation (error|errors) for ... settings
        no configuration setting found
        missing (secret key base|encryption key|region|required configuration|required setting)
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
        (should be scoped to a valid region|because it was marked for deletion|because it is pending deletion)
        (no qualifying bean of type|required a bean of type|no section error|no option error|redirect uri mismatch|claims to not accept jdbc url)
        (bad config option|fernet key must be|cannot load certificate|bind cannot assign requested address|in any config source)
        (no database provider has been configured|must be addressed using the specified endpoint|authorization header malformed)
        (unknown flag|unknown shorthand flag|following arguments are required|unrecognized arguments|strategy requires a secret or key)
        (unsupported protocol scheme|no scheme supplied|invalid bucket name|value error invalid endpoint|invalid region|illegal location constraint)
        configuration (property|key|option|value|parameter) ... (not defined|not set|not found|is missing)`),
    ],
    loose: [
      new RegExp(String.raw`${NAME}\W{1,4}(?:(?:env\w{0,8} )?var\w{0,5} |setting )?(?:${UNSET})`),
      `${SETTING} ~ (missing|not set|unset|invalid|not found|not defined|malformed|must be set|not valid|unrecognized)`,
      'environment variable ... (not set|not found|not defined|missing|required|must be set)',
      '(cannot load|cannot parse|cannot read|error loading|error parsing|error reading|error in) (config|settings)',
      '(configuration|config validation|settings|configuration errors|options validation) (error|exception)',
      // A flag, a setting or its file, which only its shape gives away.
      /(?:supplied|provided|specified|set|[Mm]issing|required|[Ii]nvalid value)\b[^-]{0,30}[ '"`]--[a-z]|--[a-z][\w-]{1,40}['"`]? (?:is required|must be)/,
      /\b[a-z]{2,20}(?:[_-](?:key|secret|url|uri|dsn|host|endpoint)|Key|Secret|Url|Dsn)['"`]? (?:is )?(?:not (?:found|set|defined|configured)|(?:a )?required|must be set)/,
      /(?:ENOENT|[Nn]o such file|FileNotFound|does not exist|not found).{0,120}(?:(?:config|settings|application|secrets)[\w/.-]{0,40}\.(?:ya?ml|json|toml|ini|properties|php|xml)|\.conf|\/\.env)\b/,
      new RegExp(
        String.raw`${NAME}\W{1,4}(?:setting )?(?:must (?:be|not|have)|should be|is (?:invalid|not a? ?valid)|cannot be (?:empty|blank))`,
      ),
      '(invalid|illegal|unknown|unsupported|bad) value for (option|setting|flag|property|config)',
      '(must|need to|please) (set|specify|provide|configure) ... (secret|api key|region|endpoint|connection string)',
      /[Pp]roperty ['"]?[a-z]{2,20}(?:\.[\w-]{1,40}){1,6}['"]? (?:is (?:required|missing|not set)|must be)/,
      '(missing|mandatory|required|unrecognized|unknown) (mandatory |required |)(option|options|flag|setting|settings)',
      '(unknown|invalid|unrecognized) (time zone|log level|logging level|port|listen address)',
      '(options|flags|settings) ... (mutually exclusive|cannot be used together)',
      'option ... (removed|no longer supported|renamed) ... config',
      '(yaml|toml) ... (config|settings) ... (line|column)',
      '(encryption key|secret key|master key) ~ (mismatch|does not match|wrong|too short)',
      '(no such profile|missing required arguments aws)',
      '(misconfigured|misconfiguration|not configured)',
      /\[emerg\].{1,200} in \S{1,200}\.conf:\d/,
      '(unknown|unsupported|invalid|missing) configuration (option|key|value|parameter|property|field)',
      '(must|need to|please) (set|specify|provide|configure) ... (environment variable|config)',
      'no (api key|secret key|database url|connection string) (provided|set|found|specified|configured)',
      /(?:secret|configmap) "[\w.-]{1,99}" not found|\byaml: (?:line \d|unmarshal)/,
      '(api key|secret key|client id|client secret|dsn|region|bucket name) (is required|not set|not provided|must be set|is missing)',
      '(uri|url|connection string) ... must be a string',
      'no config file (found|specified)',
      'cannot (find|open|locate) (config|settings)',
      new RegExp(String.raw`\b(?:[Ss]et|[Ee]xport|[Dd]efine) (?:the )?['"$]{1,2}${NAME}`),
      '(config|settings) file ... (not found|does not exist|no such file)',
    ],
  },
  {
    id: 'no-such-resource',
    cause: 'configuration-error',
    shows: 'calls to a bucket, queue or other resource that is not there',
    phrases: [],
    also: [AWS_MISSING],
    loose: [
      'no such (bucket|hosted zone|distribution|database|index)',
      '(non existent queue|parameter not found|unknown topic or partition|index not found exception)',
      '(bucket|queue|topic|exchange|vhost|hosted zone|log group|stream) (does not exist|not found)',
      'not found no (queue|exchange)',
      /\(ResourceNotFoundException\) when calling|ResourceNotFoundException: (?:Function|Requested resource|Secrets Manager)/,
    ],
  },
];
