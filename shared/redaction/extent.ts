import { matchAt, type Span } from './spans.ts';

/** What a value without quotes can hold: no space, spaces, or even further fields, as a cookie header does. */
export type Reach = 'word' | 'phrase' | 'line';

/** With the letters that languages put before one: `b'`, `E'`, `@"`, `~c"`. */
export const OPENING_QUOTE = /(?:[bruf]{1,2}|[ENL@$]|~[a-zA-Z])?(?:"""|'''|["'`])|\$\$|[“‘]/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '“': '”', '‘': '’' };
/** A quote that anything else follows is part of the secret, as in `'it's mine'`. */
const AFTER_QUOTE = /(?:\\{0,7}["'])?(?:[\s,;)\]}>]|[.:&#/<|\\](?![A-Za-z0-9])|&[\w.-]{1,40}=|\\[nrt]|::|$)/y;

const FIELD = String.raw`["':]?[A-Za-z_][\w.[\]-]{0,40}["']?(?: ?=(?![=\s]|$)| = | ?=>|:(?!\/\/))`;
const NEXT_FIELD = new RegExp(String.raw`[&;,](?:[\w.[\]-]{1,40}|(?:User|Initial|Data) \w{2,8})=|,${FIELD}`, 'y');
const NEXT_FIELD_OR_ARGUMENT = new RegExp(String.raw`[,;]?[ \t]{1,8}(?:${FIELD}|--?[a-z]|\.?\/\w|&& |\|\|? )|\t`, 'y');
/** The punctuation that closes a sentence, or whatever the name stands in. */
const CLOSERS = /[,;.)\]}]{1,6}(?=\s|$|\\{0,7}["'](?:[\s,)\]}]|$)|\\n)|[)\]}]{0,4},(?=["'{([])|<\//y;
const ENCLOSING_QUOTE =
  /\\{0,7}["'`](?=[\s)\]}]|[,;](?:[\s"'\\]|$)|\/?>|\.?$)|(?:\\r)?\\n(?=[\s"\\]|[\w-]{1,40}[=:]|$)/y;
/** The rest of `string(8) "x"`, `Just "x"` or `Secret { inner: "x" }`. */
const REST_OF_EXPRESSION = / (?:= )?(?=\\{0,7}["'[{])|(?<=\)) (?=\()|(?<=[Aa]rray)\s{1,40}(?=\()/y;
/** `PGPASSWORD=x psql`: one last word is far more often a command or a verb than half a password. */
const LAST_WORD = / [a-z]{1,15}(?=[\r\n]|$| --?[a-z])/y;

/** Where the value that begins at `start` lies. Where its end is unclear, that is the later of the possible ends. */
export function valueAt(text: string, start: number, reach: Reach): Span {
  const quote = matchAt(OPENING_QUOTE, text, start);
  if (!quote) return [start, endOfBare(text, start, reach)];
  const end = closingQuoteAfter(text, start + quote.length, quote);
  // An old and a new value, as in Terraform's `"a" -> "b"`.
  const change = matchAt(/["'] [-=]> ["']/y, text, end);
  return [start + quote.length, change ? closingQuoteAfter(text, end + change.length, quote) : end];
}

/** A value whose quote never closes was cut short, and ends with its line. */
function closingQuoteAfter(text: string, start: number, opening: string): number {
  const closing = CLOSING_QUOTES[opening] ?? opening.replace(/^[^"'`]+(?=["'`])/, '');
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\n' && closing.length < 3) return at;
    if (text[at] === '\\' || (closing === "'" && text.startsWith("''", at))) at++;
    else if (text.startsWith(closing, at) && matchAt(AFTER_QUOTE, text, at + closing.length) !== undefined) return at;
  }
  return text.length;
}

/** Brackets, and quotes within them, are taken whole, so no language's wrapper or list needs a rule of its own. */
function endOfBare(text: string, start: number, reach: Reach): number {
  let depth = 0;
  let spansLines = false;
  let inFirstWord = true;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (/\w/.test(character)) continue;
    const rest = depth === 0 && matchAt(REST_OF_EXPRESSION, text, at);
    if (rest) {
      at += rest.length - 1;
    } else if (/[\r\n]/.test(character)) {
      spansLines ||= /[([{,]/.test(text.charAt(at - 1));
      if (depth === 0 || !spansLines) return at;
    } else if (/["']/.test(character) && (depth > 0 ? text[at - 1] !== '\\' : text[at - 1] === ' ')) {
      at = closingQuoteAfter(text, at + 1, character);
      if (text[at] !== character) return at;
    } else if (depth > 0 && /[)\]}>]/.test(character)) {
      if (character !== '>' || !/[=-]/.test(text.charAt(at - 1))) depth--;
    } else if (depth === 0 && at > start && endsAt(text, at, reach, inFirstWord)) {
      return at;
    } else if (/[([{<]/.test(character)) {
      depth++;
    } else if (character === ' ') {
      inFirstWord = false;
    }
  }
  return text.length;
}

function endsAt(text: string, at: number, reach: Reach, inFirstWord: boolean): boolean {
  const isAt = (pattern: RegExp) => matchAt(pattern, text, at) !== undefined;
  if (reach === 'line') return !/["=]/.test(text.charAt(at - 1)) && !isAt(/"[,\s] ?\w/y) && isAt(ENCLOSING_QUOTE);
  if (isAt(ENCLOSING_QUOTE) || isAt(NEXT_FIELD) || isAt(NEXT_FIELD_OR_ARGUMENT)) return true;
  const isWhole = reach === 'word' || /[)\]}"']/.test(text.charAt(at - 1));
  if (isAt(CLOSERS)) return isWhole || !isAt(/[,;.] \S/y);
  return /\s/.test(text.charAt(at)) && (isWhole || (inFirstWord && isAt(LAST_WORD)));
}

/** The lines after `from` that are indented deeper than the name, or are a list under it, as in YAML. */
export function blockAfter(text: string, from: number, column: number): Span | undefined {
  const deeper = new RegExp(String.raw`\r?\n(?:\r?\n)?(?:[ \t]{${column + 1}}|[ \t]{${column}}- )[^\r\n]*`, 'y');
  let end = from;
  for (let line = matchAt(deeper, text, end); line; line = matchAt(deeper, text, end)) end += line.length;
  return end > from ? [from + (matchAt(/\s*/y, text, from)?.length ?? 0), end] : undefined;
}
