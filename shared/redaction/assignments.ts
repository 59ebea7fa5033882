import { blockAfter, OPENING_QUOTE } from './extent.ts';
import { inElement, inRecord } from './markup.ts';
import { type Mention, nextMention, reachOf, secretAt } from './mention.ts';
import { isSecretFlag } from './names.ts';
import { ERROR_WORD, isSecret, WORDS } from './secrecy.ts';
import { matchAt, type Span } from './spans.ts';

export { isPasswordName, isSecretFlag, isSecretName } from './names.ts';

/** What can close a name: `"a"`, `user[a]`, `["a"]`, `(a)`, `<<"a">>`, PHP's `["a":protected]`. */
const CLOSE = String.raw`(?:["'\x60]{1,2}(?:>>)?)?(?::(?:[\w"\\]{1,60}:)?(?:private|protected))?(?:[\])]{1,2}|\[\d{0,3}\]){0,2}`;
const SEPARATOR = new RegExp(
  String.raw`(${CLOSE})(?:[ \t]{0,40}(?:=>\s{0,80}|:=|={1,3}|:(?!:)|：)| (?:->|→) )[ \t]{0,40}`,
  'y',
);
const END_OF_LINE = /(?:[|>][+-]?)?(?=\r?\n)/y;
const COMMA = /(?:["'](?:>>)?)?,\s{0,40}|";s:\d{1,6}:/y;
const SPACE =
  /["']?(?: for(?: [^\s:]{1,40}){1,3}?(?= is |:))?(?: (?:is|was|(?:set |changed )?to))?(?::| {1,40}\|)?[ \t]{1,40}/y;

/**
 * The values given to a secret's name, in whatever way the text joins the two. `ownNames` are services and the like,
 * which may well be called `reset-password`.
 */
export function assignedSecrets(text: string, ownNames: ReadonlySet<string>): Span[] {
  const spans: Span[] = [];
  let mention = nextMention(text, 0);
  while (mention) {
    const span = secretOf(mention, ownNames.has(mention.name));
    if (span) spans.push(span);
    mention = nextMention(text, Math.max(mention.end, span?.[1] ?? 0));
  }
  return spans;
}

function secretOf(mention: Mention, isOwn: boolean): Span | undefined {
  SEPARATOR.lastIndex = mention.end;
  const [separator, close] = SEPARATOR.exec(mention.text) ?? [];
  if (separator) {
    const isColon = !close && separator.trim() === ':';
    return isColon && isOwn ? undefined : afterSeparator(mention, mention.end + separator.length, isColon);
  }
  if (isOwn) return undefined;
  return inRecord(mention) ?? inElement(mention) ?? inTuple(mention) ?? inCall(mention) ?? afterSpace(mention);
}

/** `password=x`, `"token": ["x"]`, `[password] => x`. */
function afterSeparator(mention: Mention, start: number, isColon: boolean): Span | undefined {
  const { text, name, kind } = mention;
  const indicator = matchAt(END_OF_LINE, text, start);
  if (indicator !== undefined) return onNextLines(mention, start + indicator.length);
  // `PWD` is also the shell's folder.
  if (name === 'PWD' && text[start] === '/') return undefined;
  // These group a secret with facts that are none, such as the user.
  if (/cred/i.test(name) && text[start] === '{') return secretAt(text, start, 'possible', 'word');
  if (/authorization|cookie/i.test(name)) {
    if (matchAt(/(?:[\w-]{1,20} )?[\w.-]{1,64}=[^\s=]/y, text, start)) return secretAt(text, start, kind, 'line');
    const scheme = matchAt(/[\w-]{2,20} /y, text, start);
    const isKnown = scheme && /^(?:basic|bearer) /i.test(scheme);
    const secret = scheme && secretAt(text, start + scheme.length, isKnown ? kind : 'possible', 'word');
    if (secret && !isSecret(scheme, 'possible')) return secret;
  }
  if (isColon && isProse(mention, start)) return undefined;
  return secretAt(text, start, kind, name.startsWith('-') ? 'word' : reachOf(kind));
}

/** A colon also stands in sentences, ARNs and addresses. */
function isProse({ text, name, kind, before }: Mention, start: number): boolean {
  if (matchAt(OPENING_QUOTE, text, start) || matchAt(/(?:[A-Z]\w{1,30}|str|string) (?:= )?["'{[]/y, text, start)) {
    return false;
  }
  if (text[start - 1] === ':' && (/[:/]$/.test(before) || matchAt(/\d{1,5}\b/y, text, start))) return true;
  // In `could not read the secret: …`, the word alone is a noun.
  const isAnyWord = kind === 'password' && !(/^secret$/i.test(name) && /\w $/.test(before));
  return matchAt(isAnyWord ? ERROR_WORD : WORDS, text, start) !== undefined;
}

function onNextLines({ text, kind, before, start }: Mention, from: number): Span | undefined {
  const next = from + (matchAt(/\s{1,80}/y, text, from)?.length ?? 0);
  if (/["']$/.test(before)) return secretAt(text, next, kind, 'word');
  const line =
    text
      .slice(Math.max(0, start - 80), start)
      .split('\n')
      .at(-1) ?? '';
  const startsLine = /^[\s-]*$/.test(line);
  const block = blockAfter(text, from, startsLine ? line.length : 0);
  if (!block || (!startsLine && text[from - 1] === ':' && matchAt(/at |\w+:? \w/y, text, next))) return undefined;
  return isSecret(text.slice(...block), kind) ? block : undefined;
}

/** `("password", "x")` and `{:password, "x"}`. Further on in a list, the next item may be just another name. */
function inTuple({ text, kind, before, end }: Mention): Span | undefined {
  const comma = matchAt(COMMA, text, end);
  if (!comma) return undefined;
  const start = end + comma.length;
  const isQuoted = /^["']/.test(comma);
  const isFirst = /[([{]\s*(?:b?["']|<<"|:)?$/.test(before);
  if (!isQuoted && !isFirst) return undefined;
  const isSure = isFirst && (isQuoted || matchAt(/["'<]/y, text, start));
  return secretAt(text, start, isSure || comma.startsWith('";') ? kind : 'possible', 'word');
}

/** `setPassword("x")` and `Secret(x)`, but not `checkPassword(Login.java:7)` of a stack trace. */
function inCall({ text, kind, end }: Mention): Span | undefined {
  if (text[end] !== '(' || matchAt(/\([\w$]{1,80}\.\w{1,6}:\d/y, text, end)) return undefined;
  return secretAt(text, end + 1, matchAt(OPENING_QUOTE, text, end + 1) ? kind : 'possible', 'word');
}

/** `--password x`, `PASSWORD 'x'` and `the token is x`. Mostly a sentence goes on, so the value must stand out. */
function afterSpace({ text, name, kind, before, end }: Mention): Span | undefined {
  const space = matchAt(SPACE, text, end);
  const start = end + (space?.length ?? 0);
  if (!space || text[start] === '-' || before.endsWith('/') || name.startsWith('--no-')) return undefined;
  if (kind === 'possible' && !name.startsWith('-')) return undefined;
  const isQuotedPassword = kind === 'password' && !/^secret$/i.test(name) && matchAt(OPENING_QUOTE, text, start);
  if (isSecretFlag(name) || isQuotedPassword) return secretAt(text, start, kind, 'word');
  return matchAt(/[\w.-]{1,40}=[^\s=]/y, text, start) ? undefined : secretAt(text, start, 'possible', 'word');
}
