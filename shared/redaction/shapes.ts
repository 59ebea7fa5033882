import { type Detector, matching } from './spans.ts';

/** How the tokens of each issuer begin. */
const TOKEN_PREFIXES = Object.values({
  GitHub: 'gh[pousr]_|github_pat_',
  GitLab: 'gl(?:pat|ptt|rt|dt|cbt|oas)-',
  Slack: 'xox[abeoprs]-|xapp-',
  Stripe: '[sr]k_(?:live|test)_|whsec_',
  Google: 'AIza|ya29\\.|GOCSPX-',
  Bedrock: 'ABSK|bedrock-api-key-',
  registries: 'npm_(?=[A-Za-z0-9]{36})|pypi-AgE|rubygems_(?=[0-9a-f]{48})|dckr_pat_',
  Grafana: 'glsa_|glc_',
  NewRelic: 'NR(?:AK|II|AA)-',
  Sentry: 'sntry[su]_',
  Vault: 'hv[sbr]\\.',
  SendGrid: 'SG\\.',
  Shopify: 'shp(?:at|ca|pa|ss)_',
  Square: 'sq0(?:atp|csp)-',
  DigitalOcean: 'do[opr]_v1_',
  Atlassian: 'ATATT3',
  Doppler: 'dp\\.(?:pt|sa|ct|st\\.\\w{2,35})\\.',
  others: 'lin_api_|figd_|PMAK-|tskey-|pscale_(?:pw|tkn)_|AGE-SECRET-KEY-',
});

// Each repeat in a pattern is bounded, or cannot run over the fixed word that begins the pattern, or cannot fail.
// That keeps them linear. `x{8}x*` stands for `x{8,}`, with which V8 runs out of stack on a line of 10 MB.
const PATTERNS = [
  // A URL's password, up to the last "@" before the path. Digits and then a path are a port.
  /:\/\/[^\s:/"[]*:(?!\d{1,5}[/?#])([^\s/"]+)@/,
  // One with a bare "/", quote or space, which is a mistake that clients quote in their errors.
  /:\/\/[^\s:/"[]*:(?!\d{1,5}(?:[/?#"',;:)\s]|\.\s)|[^\s/"]{0,256}\[redacted\]@[^\s@]{0,256}(?:\s|$))((?:(?!:\/\/|",|"\s)[^\r\n]){1,128}?)@(?![^\s@"]{0,64}@)/,
  // One that begins like a port. Only a web address has an "@" in its path.
  /(?<!https?|wss?):\/\/[\w.-]{1,64}:(\d{1,5}[/?#][^\s"=@]{0,128})@/,
  // A token or a password in place of the user.
  /https?:\/\/([\w-]{20,256})@/,
  /\b(?:rediss?|valkeys?|nats):\/\/([^\s:"=]{1,256})@/,
  // An address without a scheme: `app:x@tcp(db)`, `app:x@/orders`, `app:x@db:5432`.
  /(?<![^\s"'=(,[])[\w.-]{1,64}:(?!\/\/)(?<!mailto:|jdbc:)([^\s"]{1,128})@(?=(?:tcp6?|unix)?\(|\/\w|[\w.-]{1,128}(?::\d{2,5}\b|\/\w)|(?<=[\dA-Z][^\s:]{0,64}@)[\w-]{1,63}\.[a-z])/,
  /:([^\s:@]+)@(?:tcp|unix)\(/,
  // Oracle's `app/x@db`.
  /\b(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp|sqlldr|rman|conn|connect)(?: -\w{1,9}){0,3} )[\w$#]{1,64}\/("[^"\n]{1,128}"|[^\s"]{1,128}(?=@)|[^\s"]{1,128})/i,
  /(?<![^\s"'=(,])\w{1,64}\/([^\s"]{1,128})@(?=\/\/|\(DESCRIPTION|[\w.-]{1,128}:\d{4}[/:])/i,
  // A line of `.pgpass`.
  /(?<![^\s"'])[\w.*-]{1,128}:(?:543\d|\*):[\w*-]{1,64}:[\w*-]{1,64}:([^\s"]+)/,
  // SQL, and Redis's command.
  /\bidentified (?:with \w{1,40} )?(?:by|as) (?:password )?(?:'((?:''|\\.|[^'\n]){1,256})|"([^"\n]{1,256})|([^\s;'"]+))/i,
  /\binsert into [^\n()]{1,130}\([^\n()]{0,300}?(?:passw|secret|token\b|api_?key)[^\n()]{0,300}\) ?values ?\((?![$?%:])([^\n]+)/i,
  /\bAUTH"? "?(?:[a-z]{1,32}"? "?)?(?=[^\s"]{0,32}[a-z]\d|[^\s"]{0,32}\d[a-z])([^\s"]+)/,
  /[?&](?:key|sig|signature|auth|x-amz-signature|x-goog-signature)=([^\s&"'#\\]+)/i,
  /\bSignature=([0-9a-f]{64})/,
  /\bbearer {1,4}(?=[a-z._~+/-]{0,19}\d|[\w.~+/-]{20})([\w.~+/-]{6}[\w.~+/-]*=*)/i,
  /\bBasic (?=[A-Za-z+/]{0,40}[\d=]|[A-Za-z]{1,40}[a-z][A-Z]{2})([A-Za-z0-9+/]{12}[A-Za-z0-9+/]*=*)/,
  /(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]{4}[\w-]*\.[\w-]*/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  new RegExp(String.raw`\b(?:${TOKEN_PREFIXES.join('|')})[\w-]{16}[\w-]*(?:[.+/][\w+/-]+){0,3}={0,2}`),
  // These prefixes also begin ordinary names, such as `hf_dataset_cache_folder`.
  /\b(?:sk-|hf_|gsk_|xai-|ntn_|r8_|re_|ops_|sbp_)(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,20}[A-Za-z0-9]{16}|(?<=sk-))[\w-]{20}[\w-]*/,
  /\b(?:key-|dapi|SK|sk-)[0-9a-f]{32}\b|\b[0-9a-f]{32}-us\d{1,2}\b/,
  // Telegram's bots, and Microsoft Entra's client secrets.
  /(?<!\d)\d{8,10}:AA[\w-]{33}/,
  /(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}/,
  /\.webhook\.office\.com\/webhookb2\/([\w@/-]+)/,
  /hooks\.slack(?:-gov)?\.com\/(?:services|workflows|triggers)\/([\w/-]+)/,
  /discord(?:app)?\.com\/api\/webhooks\/([\w/-]+)/,
  // A key that was cut short has no last line.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]{0,40}-----|$)/s,
  /\bcurl\b[^\n]{0,200}? (?:-[uU] ?|--(?:proxy-)?user[ =])(?:['"][^\s:]{0,64}:([^\n'"]+)|[^\s:]{0,64}:([^\s'"]+))/,
  afterFlag('mysql|mysqladmin|mysqldump|mariadb', '[\'"]?-p'),
  afterFlag('redis-cli|valkey-cli', '-a '),
  afterFlag('sshpass|(?:docker|az|oc|cf) login|mongosh|mongo|mongodump|mongorestore|cqlsh', '-p ?'),
  afterFlag('sqlcmd|bcp|mosquitto_[ps]ub', '-P ?'),
  afterFlag('ConvertTo-SecureString', '(?:-String )?(?!-)'),
  afterFlag('ldapsearch|ldapadd|ldapmodify', '-w '),
];

/** For programs that take a password after a flag that does not name it. */
function afterFlag(programs: string, flag: string): RegExp {
  return new RegExp(
    String.raw`\b(?:${programs})\b[^\n]{0,200}? ${flag}(?:'([^\n']+)|"([^\n"]+)|((?:[^\s'"]|['"]\w){1,512}))`,
  );
}

/** Secrets that are known by their own shape, or by that of what surrounds them. */
export const SHAPE_DETECTORS: readonly Detector[] = PATTERNS.map(matching);
