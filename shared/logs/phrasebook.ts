import { withoutNames, wordsOf } from './words.ts';

/**
 * A string is matched as whole words, whatever their case and punctuation (see words.ts), and may hold:
 * `(a|b|)`, a choice; `a ... b`, where b follows within a sentence; `thing ~ state`, where the state comes
 * soon after the thing or just before it.
 * A pattern is tried on the text as it is. It must not depend on the value of a number, as lines that differ only in
 * numbers that no string holds are judged once.
 */
export type Phrase = string | RegExp;

export interface Wording {
  /** Any one is a match. */
  readonly phrases: readonly Phrase[];
  /** Where the phrases are too common alone: one of these must be in the line too. */
  readonly near?: readonly Phrase[] | undefined;
  /** None of these may be in the line. */
  readonly unless?: readonly Phrase[] | undefined;
}

interface Span {
  readonly from: number;
  readonly to: number;
}
/** Where each part of a phrase was found in one text. */
type Found = Map<string, Span[]>;

/** In characters. */
const GAPS = { sentence: 110, after: 22, before: 13 };
const MAX_SPANS = 40;
/** Spellings are filed under this many of their first letters, or under two if they are shorter. */
const KEY = 6;
const JOINT = / \.\.\. | ~ /;

/** `a (b|c)` is `a b` and `a c`. */
export function spellingsOf(part: string): string[] {
  return part
    .split(/[()]/)
    .reduce((heads, piece) => heads.flatMap((head) => piece.split('|').map((choice) => head + choice)), ['']);
}

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

const follows = (a: Span, b: Span, gap: number) => b.from > a.to && b.from - a.to <= gap;

const PARTS = new Map<string, string[]>();

function partsOf(phrase: string): string[] {
  const parts = PARTS.get(phrase) ?? phrase.split(JOINT);
  PARTS.set(phrase, parts);
  return parts;
}

function placeOf(phrase: Phrase, text: string, found: Found): number | undefined {
  if (typeof phrase !== 'string') return phrase.exec(text)?.index;
  const parts = partsOf(phrase).map((part) => found.get(part) ?? []);
  if (parts.some(({ length }) => length === 0)) return undefined;
  const goesWith = phrase.includes(' ~ ')
    ? (a: Span, b: Span) => follows(a, b, GAPS.after) || follows(b, a, GAPS.before)
    : (a: Span, b: Span) => follows(a, b, GAPS.sentence);
  // From the last part to the first, keep the places that the next part goes with.
  const kept = parts.reduceRight((later, spans) => spans.filter((a) => later.some((b) => goesWith(a, b))));
  return kept[0]?.from;
}

/** Finds the first of many wordings that a text holds, in one pass over its words. */
export class Phrasebook<Entry extends Wording> {
  #spellings = new Map<string, { letters: string; part: string }[]>();
  /** The phrases that begin with a part, each with the rank of its entry. */
  #begunBy = new Map<string, { rank: number; phrase: Phrase }[]>();
  #patterns: { rank: number; phrase: Phrase }[] = [];
  /** Every number that a phrase holds. */
  readonly numbers = new Set<string>();

  constructor(private readonly entries: readonly Entry[]) {
    const parts = new Set<string>();
    entries.forEach(({ phrases, near = [], unless = [] }, rank) => {
      for (const phrase of phrases) {
        if (typeof phrase === 'string') append(this.#begunBy, phrase.split(JOINT)[0], { rank, phrase });
        else this.#patterns.push({ rank, phrase });
      }
      for (const phrase of [...phrases, ...near, ...unless]) {
        if (typeof phrase === 'string') for (const part of phrase.split(JOINT)) parts.add(part);
      }
    });
    for (const part of parts) {
      for (const number of part.match(/\d+/g) ?? []) this.numbers.add(number);
      for (const spelling of spellingsOf(part)) {
        const { letters } = wordsOf(spelling);
        append(this.#spellings, letters.slice(0, letters.length < KEY ? 2 : KEY), { letters, part });
      }
    }
  }

  /** `at` is where in the text the phrase's first part is. */
  find(line: string, wanted: (entry: Entry) => boolean = () => true): { entry: Entry; at: number } | undefined {
    const found = this.#partsIn(withoutNames(line));
    const isThere = (phrase: Phrase) => placeOf(phrase, line, found) !== undefined;
    const begun = [...found.keys()].flatMap((part) => this.#begunBy.get(part) ?? []);
    for (const { rank, phrase } of [...begun, ...this.#patterns].sort((a, b) => a.rank - b.rank)) {
      const entry = this.entries[rank];
      if (!entry || !wanted(entry)) continue;
      const at = placeOf(phrase, line, found);
      if (at !== undefined && (entry.near?.some(isThere) ?? true) && !entry.unless?.some(isThere)) return { entry, at };
    }
    return undefined;
  }

  #partsIn(text: string): Found {
    const { letters, starts, places, ends } = wordsOf(text);
    const found: Found = new Map();
    const tryAt = (first: number, start: number, key: string) => {
      const spellings = this.#spellings.get(key);
      if (!spellings) return;
      for (const spelling of spellings) {
        if (!letters.startsWith(spelling.letters, start)) continue;
        const end = start + spelling.letters.length;
        let last = first;
        while ((starts[last + 1] ?? end) < end) last++;
        const endsWord = (starts[last + 1] ?? letters.length) === end;
        if (!endsWord || found.get(spelling.part)?.length === MAX_SPANS) continue;
        append(found, spelling.part, { from: places[first] ?? 0, to: ends[last] ?? 0 });
      }
    };
    starts.forEach((start, index) => {
      tryAt(index, start, letters.slice(start, start + 2));
      tryAt(index, start, letters.slice(start, start + KEY));
    });
    return found;
  }
}
