import type { Detector } from './spans.ts';

const ESCAPE =
  /%[2-7][0-9a-f]|%0[9ad]|%1b|\\u00[0-7][0-9a-f]|\\x[0-7][0-9a-f]|\\[\\/"'nrt]|&(?:quot|apos|amp|lt|gt|#\d\d|#x[2-7][0-9a-f]);/;
/** A terminal's colours, which stand between a name and its value and mean nothing. */
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]{0,20}m`);
const ENCODED = new RegExp(`${ESCAPE.source}|${COLOUR.source}`, 'gi');
const NAMED: Readonly<Record<string, string>> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&quot;': '"',
  '&apos;': "'",
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
};
/** As in a URL in a URL, in JSON in a JSON string. */
const LAYERS = 4;

/** Looks at a text as it is, and again after each layer of escapes is undone, so no detector need know of escapes. */
export function throughEncodings(detect: Detector, layers = LAYERS): Detector {
  if (layers === 0) return detect;
  const deeper = throughEncodings(detect, layers - 1);
  return (text) => {
    const spans = detect(text);
    if (text.search(ENCODED) < 0) return spans;
    const { plain, origins } = decoded(text);
    return spans.concat(deeper(plain).map(([start, end]) => [origins[start] ?? 0, origins[end] ?? text.length]));
  };
}

/** `origins` says where in the text each character of `plain` began. */
function decoded(text: string): { plain: string; origins: Uint32Array } {
  const origins = new Uint32Array(text.length + 1);
  let length = 0;
  let done = 0;
  const plain = text.replace(ENCODED, (sequence: string, at: number) => {
    const character = COLOUR.test(sequence) ? '' : characterOf(sequence);
    while (done < at + character.length) origins[length++] = done++;
    done = at + sequence.length;
    return character;
  });
  while (done <= text.length) origins[length++] = done++;
  return { plain, origins };
}

function characterOf(sequence: string): string {
  const [, hex, decimal] = /^(?:%|\\u00|\\x|&#x)(\w\w)|^&#(\d\d)/i.exec(sequence) ?? [];
  if (hex || decimal) return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number(decimal));
  return NAMED[sequence] ?? sequence.charAt(1);
}
