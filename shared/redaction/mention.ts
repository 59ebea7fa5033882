import { type Reach, valueAt } from './extent.ts';
import { type Kind, kindOf, LONGEST_NAME, NAME_STEMS } from './names.ts';
import { isSecret, SAMPLE } from './secrecy.ts';
import { matchAt, type Span } from './spans.ts';

/** A place where a text names a secret. */
export interface Mention {
  readonly text: string;
  readonly name: string;
  readonly kind: Kind;
  readonly start: number;
  readonly end: number;
  /** The few characters before the name. */
  readonly before: string;
}

const STEM = new RegExp(NAME_STEMS, 'gi');
const REST_OF_NAME = new RegExp(String.raw`(?:[\w-]|\.(?=\w)){0,${LONGEST_NAME}}`, 'y');
const SCHEME =
  /(?:Bearer|Basic|Token|Digest|Negotiate|NTLM|ApiKey|OAuth|AWS4-HMAC-SHA256) (?=[^\s[{"']|\[redacted\])/iy;
/** Nothing, a placeholder, or a pointer to a secret. */
const NO_SECRET =
  /\s|$|[,;&)\]}]{1,4}(?:[\s"']|[\w ]{1,40}=|$)|arn:aws|(?:null|nil|<nil>|none|undefined|true|false|\$\d{1,3}|\?|\*{1,16}|\[\]|\{\}|\[FILTERED\])(?![^\s,;&)\]}"'\\])/iy;

export function nextMention(text: string, from: number): Mention | undefined {
  STEM.lastIndex = from;
  for (let match = STEM.exec(text); match; match = STEM.exec(text)) {
    let start = match.index;
    while (start > from && match.index - start < LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
    const end = match.index + (matchAt(REST_OF_NAME, text, match.index)?.length ?? 0);
    const name = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 32), start);
    const kind = kindOf(name) ?? kindOfSpacedKey(name, before);
    if (kind) return { text, name, kind, start, end, before };
    STEM.lastIndex = end;
  }
  return undefined;
}

/** `API key` is a secret's name, but `duplicate key` and most other words before `key` are not. */
function kindOfSpacedKey(name: string, before: string): Kind | undefined {
  const owner = /^key$/i.test(name) && /[a-z]+ $/i.exec(before)?.[0];
  return owner && kindOf(`${owner}key`) !== 'possible' ? kindOf(`${owner}key`) : undefined;
}

/** The secret in the value that begins at `start`, if there is one. `Bearer` and the like stay readable. */
export function secretAt(text: string, start: number, kind: Kind, reach: Reach): Span | undefined {
  // An escaped quote is read once its layer of escapes is undone.
  if (matchAt(NO_SECRET, text, start) !== undefined || matchAt(/\\+["']/y, text, start)) return undefined;
  const afterScheme = (at: number) => at + (matchAt(SCHEME, text, at)?.length ?? 0);
  const first = afterScheme(start);
  // A value that stays is searched for other names, so reading all of it here would take quadratic time.
  const sample = text.slice(first, first + SAMPLE);
  if (!isSecret(sample, kind) || !isSecret(sample.slice(...valueAt(sample, 0, reach)), kind)) return undefined;
  const [from, to] = valueAt(text, first, reach);
  return [afterScheme(from) < to ? afterScheme(from) : from, to];
}

export function reachOf(kind: Kind): Reach {
  return kind === 'password' ? 'phrase' : 'word';
}
