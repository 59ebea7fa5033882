import type { Fields } from './structured.ts';

/** `key=value` or `key="a \"value\""`, whose closing quote a line that was cut may lack. */
const PAIR = /([\w.@-]{1,64})=(?:"([^"\\]*(?:\\.?[^"\\]*)*)"?|([^ ]*)) */sy;

/** Reads `key=value` lines. One with words outside any pair is not logfmt, as those words would be lost. */
export function parseLogfmt(text: string): Fields | undefined {
  if (!/^[A-Za-z_@][\w.@-]{0,63}=/.test(text)) return undefined;
  const fields: Record<string, string> = {};
  let pairs = 0;
  for (PAIR.lastIndex = 0; PAIR.lastIndex < text.length; pairs++) {
    const pair = PAIR.exec(text);
    if (!pair) return undefined;
    const [, key = '', quoted = '', bare] = pair;
    fields[key] = bare ?? quoted.replaceAll('\\"', '"');
  }
  return pairs > 1 ? fields : undefined;
}
