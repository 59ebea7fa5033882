import { expect, it } from 'vitest';
import { spellingsOf } from '../../../shared/logs/phrasebook.ts';
import { matchSignature, SIGNATURES } from '../../../shared/logs/signatures.ts';
import { wordsOf } from '../../../shared/logs/words.ts';

const sayings = SIGNATURES.flatMap((signature) =>
  [signature, ...(signature.also ?? [])].map((one) => [signature, one]),
);
const strings = (phrases = []) => phrases.filter((phrase) => typeof phrase === 'string');

it('lets no phrase be hidden by an earlier signature of another cause', () => {
  const hidden = sayings.flatMap(([{ cause }, { phrases, near }]) => {
    const [context] = near ? strings(near).map((words) => spellingsOf(words)[0]) : [''];
    const lines = context === undefined ? [] : strings(phrases).flatMap(spellingsOf);
    return lines.filter((line) => matchSignature(`${line}; ${context}`)?.cause !== cause);
  });
  expect(hidden).toEqual([]);
});

it('has no phrase that could never match, or that would match anything', () => {
  const phrases = sayings.flatMap(([, { phrases, loose, near, unless }]) =>
    [phrases, loose, near, unless].flatMap(strings),
  );
  const parts = phrases.flatMap((phrase) => phrase.split(/ \.\.\. | ~ /));
  expect(parts.filter((part) => !/^[^()|]*(?:\([^()]*\)[^()|]*)*$/.test(part))).toEqual([]);
  expect(parts.flatMap(spellingsOf).filter((spelling) => wordsOf(spelling).letters.length < 2)).toEqual([]);
  expect(phrases.filter((phrase) => phrase.includes(' ~ ') && phrase.split(/ \.\.\. | ~ /).length > 2)).toEqual([]);
});
