/** A text as words, so that `PoolTimeoutError`, `pool_timeout` and "the pool timed out" all hold `pool timeout`. */
export interface Words {
  /** The words in lower case with nothing between them, so that `RabbitMQ` and `rabbitmq` are the same. */
  readonly letters: string;
  /** Where each word begins in `letters`, and where it begins and ends in the text. */
  readonly starts: readonly number[];
  readonly places: readonly number[];
  readonly ends: readonly number[];
}

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const FILLERS = 'a an the is are was were has have had been be currently';
/** Each word is read as the first of its group, in phrases and in logs alike. */
const ALIKE = `
  exceeded exceed exceeds exceeding surpassed, reached reaches reaching, failed fail fails failing failure failures,
  refused refuses refusing, denied denies denying, exhausted exhaustion depleted, starved starving starvation,
  does do did, exist exists, match matches, canceled cancelled, authorized authorised, recognized recognised,
  max maximum, large big, certificate certificates cert certs, config configuration, connection conn,
  credential credentials creds, permission permissions, privilege privileges, quota quotas, migration migrations,
  environment env, variable variables var vars, authentication auth, descriptor descriptors,
  notavailable unavailable, notreachable unreachable, nothealthy unhealthy, notenough insufficient`;
const READ_AS = new Map([
  ...FILLERS.split(' ').map((word) => [word, ''] as const),
  ...ALIKE.split(',').flatMap((group) => {
    const [first = '', ...others] = group.trim().split(' ');
    return others.map((word) => [word, first] as const);
  }),
]);
const SYNONYMS =
  /(timed?[ _-]?out(?! ?of ?[mb]|put))|((?<!s)can ?not|can['’]t|could ?not|couldn['’]?t|(?:unable|failed|fails?|not able)[ _]to(?![a-z]))|n['’]t\b/gi;

/** Each is no longer than what it stands for, so every word keeps its place. */
const synonymFor = (found: string, timeout?: string, cannot?: string) =>
  (timeout ? 'Timeout' : cannot ? 'Cant' : 'Not').padEnd(found.length);

export function wordsOf(text: string): Words {
  const folded = text.replace(SYNONYMS, synonymFor);
  const [starts, places, ends]: [number[], number[], number[]] = [[], [], []];
  let letters = '';
  WORD.lastIndex = 0;
  for (let match = WORD.exec(folded); match; match = WORD.exec(folded)) {
    const written = match[0].toLowerCase();
    const word = READ_AS.get(written) ?? written;
    if (!word) continue;
    starts.push(letters.length);
    places.push(match.index);
    ends.push(WORD.lastIndex - 1);
    letters += word;
  }
  return { letters, starts, places, ends };
}

/** What only names a thing, and says nothing of what happened to it. */
const NAMING = new RegExp(
  [
    // A path, such as /errors/out-of-memory, and a stack frame.
    /(?<![\w/])\/{1,2}[\w.~@%:+-]{1,200}\/[^\s"'`,;:)|\\]{0,500}|(?<=[A-Z]{3} )\/[^\s"]{1,500}/,
    /\bat [\w$<>/-]{1,80}\.[\w$.<>/`-]{1,300} ?\(/,
    // The line's level, or a logger named `config` would be reporting a "config error".
    /\bERROR\b(?!:? {1,2}\d)/,
    // A class such as AccessDeniedHandler, a flag of the JVM, and a setting such as connect_timeout=5.
    /\b[A-Z][A-Za-z]{1,60}(?:Handler|Filter|Manager|Interceptor|Middleware|Impl|Controller|Listener|Policy|Detector)\b/,
    /-XX:\S{1,99}|[Tt]imeout\w{0,9}=/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export const blank = (text: string, pattern: RegExp) => text.replace(pattern, (found) => ' '.repeat(found.length));

export const withoutNames = (text: string) => blank(text, NAMING);
