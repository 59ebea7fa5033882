import { type Mention, secretAt } from './mention.ts';
import type { Kind } from './names.ts';
import { isSecret } from './secrecy.ts';
import { matchAt, type Span } from './spans.ts';

const LONGEST_ELEMENT = 4096;

/** `<Password>x</Password>`, `<entry key="password">x</entry>`, and a field of a multipart form. */
export function inElement({ text, name, kind, before, end }: Mention): Span | undefined {
  // The next cell of a table.
  const cells = before.endsWith('>') && matchAt(/:?<\/\w{1,20}>\s{0,40}<\w{1,20}>/y, text, end);
  if (cells) return contentAt(text, end + cells.length, 'possible');
  const isAttribute = /(?:name|key|id)=["']$/i.test(before);
  if (!isAttribute && !/<(?:\w{1,20}:)?$/.test(before)) return undefined;
  const gap = matchAt(/"\r?\n\r?\n/y, text, end);
  if (gap) return secretAt(text, end + gap.length, kind, 'line');
  const restOfTag = matchAt(/["']?(?:\s[^<>]{0,300})?(?<!\/)>/y, text, end);
  if (!restOfTag) return undefined;
  const start = end + restOfTag.length;
  return contentAt(text, start, kind) ?? (kind === 'password' ? childrenAt(text, start, name) : undefined);
}

/** Whatever its children are called, all that a password's element holds goes. */
function childrenAt(text: string, start: number, name: string): Span | undefined {
  if (!matchAt(/\s{0,80}<\w/y, text, start)) return undefined;
  const content = text.slice(start, start + LONGEST_ELEMENT);
  const closing = content.indexOf(`</${name}>`);
  return closing > 0 ? [start, start + closing] : undefined;
}

/** The secret in an element whose opening tag ends at `from`. */
export function contentAt(text: string, from: number, kind: Kind): Span | undefined {
  const start = from + (matchAt(/\s{0,80}/y, text, from)?.length ?? 0);
  const content = text.slice(start, start + LONGEST_ELEMENT);
  const isData = content.startsWith('<![CDATA[');
  if (content.startsWith('<') && !isData) return undefined;
  const closing = content.indexOf(isData ? ']]>' : '</');
  // With no closing tag, it was cut short or is the `<password> ` of a usage message.
  if (closing < 0 && start > from) return undefined;
  if (!isSecret(closing < 0 ? content : content.slice(0, closing), kind)) return undefined;
  if (closing < 0) return [start, start + (matchAt(/[^\r\n]*/y, text, start)?.length ?? 0)];
  return [start, start + closing + (isData ? ']]>'.length : 0)];
}
