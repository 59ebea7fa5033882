import { contentAt } from './elements.ts';
import { blockAfter } from './extent.ts';
import { type Mention, reachOf, secretAt } from './mention.ts';
import type { Kind } from './names.ts';
import { matchAt, type Span } from './spans.ts';

/** How far apart a record's name and value are looked for. */
const NEAR = 300;

/** What stands before the name in `"name": "DB_PASSWORD"`, `<Key>password` or `Name=/prod/db/password`. */
const LABEL =
  /(?:name|key|header|field|param|parameter|variable|type|id|first|\bk)["'\]]?\s?(?:=>|[=:> ])\s?b?["']?[\w/:.-]*$/i;
const VALUE =
  /(?:values?|\bval|\bv|\bargs|\bsecond)(?<!<\/[\w:-]{1,40})["'\]]?(?:[ \t]{0,8}(?:=>|[=:])[ \t]{0,8}|>| (?=["'[]))|<string>/gi;
/** The end of a record, or the name of the next. */
const BOUNDARY = /[{}]|\/>|\n\s{0,40}- |[)\]],\s?\w{0,30}[([]|(?<![\w/-])(?:name|key)["'\]]?\s?[=:>]/i;

/** `{"name": "DB_PASSWORD", "value": "x"}` in any notation, and in either order. */
export function inRecord({ text, kind, start, end }: Mention): Span | undefined {
  const label = LABEL.exec(text.slice(Math.max(0, start - 80), start));
  const after = text.slice(end, end + NEAR);
  if (!label && !/^(?:>\s*<| )value/i.test(after)) return undefined;
  const [later] = after.matchAll(VALUE);
  if (later && !BOUNDARY.test(after.slice(0, later.index))) {
    return valueFrom(text, end + later.index + later[0].length, kind);
  }

  const from = Math.max(0, start - NEAR);
  const before = text.slice(from, start - (label?.[0].length ?? 0));
  const earlier = [...before.matchAll(VALUE)].at(-1);
  const span = earlier && valueFrom(before, earlier.index + earlier[0].length, kind);
  return span && !BOUNDARY.test(before.slice(span[1])) ? [from + span[0], from + span[1]] : undefined;
}

function valueFrom(text: string, start: number, kind: Kind): Span | undefined {
  if (text[start - 1] === '>' && text[start - 2] !== '=') return contentAt(text, start, kind);
  const indicator = matchAt(/[|>][+-]?(?=\r?\n)/y, text, start);
  if (!indicator) return secretAt(text, start, kind, reachOf(kind));
  const indent = /\n( *)\w+: $/.exec(text.slice(Math.max(0, start - 80), start))?.[1] ?? '';
  return blockAfter(text, start + indicator.length, indent.length);
}
