import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeJson, decodeText } from '../../shared/decode.ts';

const SEEDED = { seed: 3, numRuns: 200 };
const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

it('gives back any text, with any mark or in plain UTF-8', () => {
  const texts = fc.string({ unit: 'binary' }).filter((text) => !/\0|^\ufeff/.test(text));
  const property = fc.property(texts, (text) => {
    for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), wide(text), wide(text).swap16()]) {
      expect(decodeText(bytes)).toBe(text);
    }
  });
  // An exported log holds U+FFFD where a service's log had a stray byte.
  fc.assert(property, { ...SEEDED, examples: [['caf\ufffd']] });
});

it('either keeps every byte or names the line that it cannot read', () => {
  const property = fc.property(fc.uint8Array({ maxLength: 4 }), (password) => {
    const bytes = Buffer.concat([Buffer.from('user: a\npassword: '), password.filter((byte) => byte !== 10)]);
    let text: string;
    try {
      text = decodeText(bytes);
    } catch (error) {
      expect(error.message).toMatch(/^Line 2 cannot be read: .*Save it as UTF-8/);
      return;
    }
    expect(Buffer.from(text)).toEqual(bytes);
  });
  fc.assert(property, SEEDED);
});

it.each([
  ['a Markdown fence', '```json\n{}\n```', /run\.json is not valid JSON: unexpected token '`'/],
  ['curly quotes', '{\n“a”: 1}', /run\.json is not valid JSON: expected property name.* on line 2/],
])('refuses JSON with %s', (_what, text, message) => {
  expect(() => decodeJson(Buffer.from(text), 'run.json')).toThrow(message);
});
