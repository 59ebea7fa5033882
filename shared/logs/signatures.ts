import { KIND_WORDINGS } from '../../kinds/parts/wordings.ts';
import { OUTAGES } from './signatures/outages.ts';
import { REASONS } from './signatures/reasons.ts';
import { holds, type Signature } from './signatures/signature.ts';

export type { Signature };

const OF_KINDS = KIND_WORDINGS.flatMap(({ signatures = [] }) => signatures);

/** What real clients and servers print. The first that matches wins, so a reason comes before what it leads to. */
export const SIGNATURES: readonly Signature[] = [
  ...OF_KINDS.filter(({ before }) => !before),
  ...[...REASONS, ...OUTAGES].flatMap((common) => [
    ...OF_KINDS.filter(({ before }) => before === common.id),
    { ...common, phrases: [...common.phrases, ...KIND_WORDINGS.flatMap(({ phrases }) => phrases?.[common.id] ?? [])] },
  ]),
];

/** One pass that turns away the many lines with none of the phrases. */
const ANY_PHRASE = new RegExp(
  SIGNATURES.flatMap(({ phrases }) => phrases.map((phrase) => phrase.replace(/\W/g, '\\$&'))).join('|'),
);

export function matchSignature(text: string): Signature | undefined {
  const lower = ` ${text.toLowerCase()}`;
  if (!ANY_PHRASE.test(lower)) return undefined;
  return SIGNATURES.find((signature) => holds(lower, signature));
}

/** Where the words that tell the cause begin, so that a long line can be shortened around them. */
export function decisiveAt(text: string): number | undefined {
  const lower = ` ${text.toLowerCase()}`;
  const phrase = matchSignature(text)?.phrases.find((words) => lower.includes(words));
  return phrase === undefined ? undefined : Math.max(0, lower.indexOf(phrase) - 1);
}

/** The type of dependency whose own words a text uses, if any's. */
export function typeThatSays(text: string): string | undefined {
  const lower = ` ${text.toLowerCase()}`;
  return KIND_WORDINGS.find(
    ({ type, phrases = {}, signatures = [] }) =>
      type && [...signatures, { phrases: Object.values(phrases).flat() }].some((signature) => holds(lower, signature)),
  )?.type;
}

export function signatureNamed(id: string | undefined): Signature | undefined {
  return SIGNATURES.find((signature) => signature.id === id);
}
