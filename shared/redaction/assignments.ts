import { inElement } from './elements.ts';
import { blockAfter, OPENING_QUOTE } from './extent.ts';
import { type Mention, nextMention, reachOf, secretAt } from './mention.ts';
import { isPasswordName, isSecretFlag } from './names.ts';
import { inRecord } from './records.ts';
import { ERROR_WORD, isSecret, SAMPLE, WORDS } from './secrecy.ts';
import { matchAt, type Span } from './spans.ts';

export { isPasswordName, isSecretFlag, isSecretName } from './names.ts';

/** What can close a name: `"a"`, `user[a]`, `["a"]`, `(a)`, `<<"a">>`, PHP's `["a":protected]`. */
const CLOSE = String.raw`(?:["'\x60]{1,2}(?:>>)?)?(?::(?:[\w"\\]{1,60}:)?(?:private|protected))?(?:[\])]{1,2}|\[\d{0,3}\]){0,2}`;
const SEPARATOR = new RegExp(
  String.raw`(${CLOSE})(?:[ \t.*]{0,40}(?:=>\s{0,80}|:=|={1,3}|:(?!:)(?:\*\*(?= ))?|：)| (?:->|→) )[ \t]{0,40}`,
  'y',
);
/** A word that begins a value and no sentence: `Just "x"`, `Basic x`. */
const WRAPPER = /(?!\w{3,6} "http)(?:[A-Z]\w{1,30}|str|string) (?:= )?["'{[]|(?:[Bb]asic|[Bb]earer) /y;
/** With YAML's sign for a block of text. */
const END_OF_LINE = /(?:[|>][+-]?)?(?=\r?\n)/y;
/** Or what PHP's `serialize` puts between two strings. */
const COMMA = /(?:["'](?:>>)?)?,\s{0,40}|";s:\d{1,6}:/y;
/** A few words or a type may come before the value: `key provided: x`, `token for ana is x`, `password(String): x`. */
const SOME_WORDS = /["']?(?:(?: [^\s:=]{1,40}){1,3}?|\(\w{1,20}\))(?::| is| was) {1,40}/y;
const SPACE = /["']?(?: (?:is|was|(?:set |changed )?to)| {1,40}\|)?[ \t]{1,40}/y;
const NEXT_FIELD = /[A-Za-z_.-]{1,40}\d?=[^\s=]/y;

/**
 * The values given to a secret's name, in whatever way the text joins the two. `ownNames` are services and the like,
 * which may well be called `reset-password`.
 */
export function assignedSecrets(text: string, ownNames: ReadonlySet<string>): Span[] {
  const spans: Span[] = [];
  let last: Span = [0, 0];
  let mention = nextMention(text, 0);
  while (mention) {
    // Names between another name and its value count. Those within the value do not, so it is read only once.
    const isCovered = mention.end > last[0] && mention.end <= last[1];
    const span = isCovered ? undefined : secretOf(mention, ownNames.has(mention.name));
    if (span) spans.push(span);
    if (span && span[1] > last[1]) last = span;
    mention = nextMention(text, isCovered ? last[1] : mention.end);
  }
  return spans;
}

function secretOf(mention: Mention, isOwn: boolean): Span | undefined {
  SEPARATOR.lastIndex = mention.end;
  const [separator, close] = SEPARATOR.exec(mention.text) ?? [];
  if (separator) {
    // Go quotes a URL and goes on with its error: `Post "https://auth/token": timeout`.
    const isColon = (!close || mention.before.endsWith('/')) && separator.slice(close?.length).trim() === ':';
    return isColon && isOwn ? undefined : afterSeparator(mention, mention.end + separator.length, isColon);
  }
  if (isOwn) return undefined;
  return (
    inRecord(mention) ??
    inElement(mention) ??
    inTuple(mention) ??
    inCall(mention) ??
    inPath(mention) ??
    afterSpace(mention)
  );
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
  if (/authorization|cookie/i.test(name) && matchAt(/(?:[\w-]{1,20} )?[\w.-]{1,64}=[^\s=]/y, text, start)) {
    return secretAt(text, start, kind, 'line');
  }
  const isSentence = isColon && isProse(mention, start);
  const first = isSentence ? undefined : secretAt(text, start, kind, name.startsWith('-') ? 'word' : reachOf(kind));
  const second = kind === 'possible' ? undefined : afterPlainWord(text, start);
  return first && second ? [first[0], Math.max(first[1], second[1])] : (first ?? second);
}

/** A scheme or a tag that no list holds may come first, as in `SSWS x` and `!secret x`. */
function afterPlainWord(text: string, start: number): Span | undefined {
  const word = matchAt(/[!&]{0,2}[A-Za-z-]{2,20} /y, text, start);
  return word && !matchAt(NEXT_FIELD, text, start + word.length)
    ? secretAt(text, start + word.length, 'possible', 'word')
    : undefined;
}

/** A colon also stands in sentences, ARNs and addresses. */
function isProse({ text, name, kind, before }: Mention, start: number): boolean {
  if (matchAt(OPENING_QUOTE, text, start) || matchAt(WRAPPER, text, start)) {
    return false;
  }
  if (text[start - 1] === ':' && (/[:/]$/.test(before) || matchAt(/\d{1,5}\b/y, text, start))) return true;
  // In `could not read the secret: …`, the word alone is a noun.
  const isAnyWord = kind === 'password' && !(/^secret$/i.test(name) && /\w $/.test(before));
  return matchAt(isAnyWord ? ERROR_WORD : WORDS, text, start) !== undefined;
}

/** YAML's blocks and lists, and JSON that is spread over lines. */
function onNextLines({ text, kind, before, start }: Mention, from: number): Span | undefined {
  const next = from + (matchAt(/\s{1,80}/y, text, from)?.length ?? 0);
  if (/["']$/.test(before)) return secretAt(text, next, kind, 'word');
  const line =
    text
      .slice(Math.max(0, start - 80), start)
      .split('\n')
      .at(-1) ?? '';
  const startsLine = /^[\s-]*$/.test(line);
  // A sentence can end in a colon too, and then a stack trace or another sentence follows.
  if (!startsLine && text[from - 1] === ':' && matchAt(/at |\w+:? \w/y, text, next)) return undefined;
  const column = startsLine ? line.length : 0;
  const sample = text.slice(from, from + SAMPLE);
  const block = blockAfter(sample, 0, column);
  if (!block)
    return matchAt(/\S{1,200}(?![^\r\n])/y, text, next) ? secretAt(text, next, 'possible', 'word') : undefined;
  return isSecret(sample.slice(...block), kind) ? blockAfter(text, from, column) : undefined;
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

/** `setPassword("x")` and `BasicAuth(ana, x)`, but not `checkPassword(Login.java:7)` of a stack trace. */
function inCall({ text, kind, end }: Mention): Span | undefined {
  if (text[end] !== '(' || matchAt(/\([\w$]{1,80}\.\w{1,6}:\d/y, text, end)) return undefined;
  return secretAt(text, end, matchAt(OPENING_QUOTE, text, end + 1) ? kind : 'possible', 'word');
}

/** `/reset-password/x`. An id is a number or a UUID, and stays. */
function inPath({ text, before, end }: Mention): Span | undefined {
  const segment = before.endsWith('/') ? matchAt(/\/(?![\da-f]{8}-)[\w-]{8,512}(?![\w/.-])/y, text, end) : undefined;
  return segment && isSecret(segment, 'possible') ? [end + 1, end + segment.length] : undefined;
}

/** `--password x`, `PASSWORD 'x'` and `the token is x`. Mostly a sentence goes on, so the value must stand out. */
function afterSpace({ text, name, kind, before, end }: Mention): Span | undefined {
  if (before.endsWith('/') || name.startsWith('--no-') || (kind === 'possible' && !name.startsWith('-')))
    return undefined;
  const after = (gap: RegExp, isSure: (start: number) => boolean) => {
    const start = end + (matchAt(gap, text, end)?.length ?? 0);
    if (start === end || text[start] === '-') return undefined;
    if (isSure(start)) return secretAt(text, start, kind, 'word');
    return matchAt(NEXT_FIELD, text, start) ? undefined : secretAt(text, start, 'possible', 'word');
  };
  const isQuotedPassword = (start: number) => isPasswordName(name) && !!matchAt(OPENING_QUOTE, text, start);
  return after(SPACE, (start) => isSecretFlag(name) || isQuotedPassword(start)) ?? after(SOME_WORDS, () => false);
}
