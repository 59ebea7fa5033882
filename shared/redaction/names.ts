/**
 * What a name says of its value.
 * - `password`: a secret that a person chose, so it can be any word and can hold spaces.
 * - `token`: a secret that a program made.
 * - `possible`: a secret only if it looks random, as `stripeKey` or `session` may be.
 */
export type Kind = 'password' | 'token' | 'possible';

/** Every name that has a kind holds one of these, so a text is searched for them first. */
export const NAME_STEMS =
  'pass|pw|secret|token|cred|auth|cookie|sess|sid|key|sig|jwt|bearer|hmac|psk|salt|pepper|otp|pin';
export const LONGEST_NAME = 80;

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join('|')})`;
const oneOf = (words: string) => new RegExp(`^${anyOf(words)}$`);

const STEM = new RegExp(NAME_STEMS, 'i');
const PASSWORD = /pass(?:wor[dt]|wd|phrase|code)s?$/;
const SHORT_PASSWORD = /(?<!by|com|sur|over|under)pass$|(?<!old)pwd$|^pw$/;
const TOKEN = /(?:token|credentials?|authorization|cookies?|sess(?:ion)?id)$|^(?:creds|psk|pepper|t?otp|pin)$/;
const POSSIBLE = /^(?:tokens|secrets|session|sid|signature|sig|jwt|bearer|hmac|salt)$|(?<!o)auth$/;
const SECRET_KEY = new RegExp(
  `${anyOf(`api access secret private routing signing encryption integration account licen[sc]e master auth client app
    application subscription shared hmac jwt`)}$`,
);
/** Keys that look something up, as in `cache_key`, and those that anyone may see. */
const OPEN_KEY = oneOf(`cache primary foreign unique idempotency idempotence idempotent partition sort range hash shard
  sharding row object s3 bucket file dedup deduplication group route lock index lookup map message record item entry tag
  label parameter attribute config metric alert alarm incident issue project job task start evaluated duplicate
  correlation redis public publishable host kms`);
/** After a secret's word, these still mean the secret itself, as in `password_confirmation`. */
const ITSELF = oneOf(`confirmation confirm again repeat old new current previous hash digest base value string text data
  plain plaintext raw bytes binary encoded encrypted b base64 hex pem json header`);
/** At the end of a name, these mean a fact about the secret, as in `token_count`. */
const ABOUT = oneOf(`id ids name names arn ref from file path dir url uri endpoint host port region user username email
  type kind format method mode scheme algorithm provider source version scope scopes issuer audience policy stdin prompt
  count total length len size limit max min used usage remaining rate attempts retries failures errors strength
  at on in time date age ttl timeout expiry expires expiration lifetime duration interval latency ms seconds minutes days
  error exception failed failure expired invalid missing mismatch required enabled valid changed set present status state
  reset rotation refresh check validation authentication encryption bucket cache store service server db manager client
  controller handler filter encoder middleware js ts py rb go rs php java kt cs ex`);
/** `getSecret` is a function, and what follows it is its argument or its error. */
const FETCHES = oneOf('get fetch load describe');

export function kindOf(name: string): Kind | undefined {
  const tail = name.slice(-LONGEST_NAME);
  if (!STEM.test(tail)) return undefined;
  const words = wordsOf(tail);
  const inCapitals = tail === tail.toUpperCase();
  for (let at = words.length - 1; at >= 0; at--) {
    const kind = kindOfWord(words[at] ?? '', words[at - 1] ?? '', inCapitals);
    if (!kind) continue;
    const rest = words.slice(at + 1).filter((word) => !ITSELF.test(word));
    if (rest.length === 0) return FETCHES.test(words[0] ?? '') ? 'possible' : kind;
    if (ABOUT.test(rest.at(-1) ?? '')) return undefined;
    // An unknown ending, as in `DB_PASSWORD_EU`. The short words also begin names such as `pass_through`.
    if (kind !== 'possible' && (inCapitals || /password|secret|credential/.test(words[at] ?? ''))) return 'token';
    if (kind !== 'possible') return 'possible';
  }
  return undefined;
}

function kindOfWord(word: string, before: string, inCapitals: boolean): Kind | undefined {
  if (PASSWORD.test(word) || SHORT_PASSWORD.test(word) || word.endsWith('secret')) return 'password';
  if (TOKEN.test(word) || (word === 'id' && before === 'session')) return 'token';
  if (POSSIBLE.test(word)) return 'possible';
  if (!/keys?$/.test(word)) return undefined;
  const joined = word.replace(/keys?$/, '');
  const owner = joined || before;
  if (owner.endsWith('secret')) return 'password';
  if (SECRET_KEY.test(owner)) return 'token';
  if (owner === '' || OPEN_KEY.test(owner)) return undefined;
  return inCapitals && !joined ? 'token' : 'possible';
}

/** `dbPassword2`, `DB_PASSWORD` and `db.password` all give `db` and `password`. */
function wordsOf(name: string): string[] {
  return (name.match(/[Ss]3|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

export function isSecretName(name: string): boolean {
  const kind = kindOf(name);
  return kind === 'password' || kind === 'token';
}

export function isPasswordName(name: string): boolean {
  return kindOf(name) === 'password' && /pass|pw/i.test(name);
}

/** `--password`, after which the next argument is the secret. */
export function isSecretFlag(argument: string): boolean {
  return /^--?(?!no-)\w[\w.-]{0,60}$/.test(argument) && isSecretName(argument);
}
