import type { Diagnosis } from '../incident/diagnosis.ts';
import { bytesOf, shrinkToFit } from '../shrink.ts';
import { clip, oneLine, plural } from '../text.ts';

const MAX_BYTES = 11_500;

/** Keeps a diagnosis small enough for one write, by shortening its lists from the end until it fits. */
export function fitDiagnosis(whole: Diagnosis): Diagnosis {
  return shrinkToFit(
    100,
    (percent) => shorten(whole, percent),
    (diagnosis) => bytesOf(diagnosis) <= MAX_BYTES,
  );
}

function shorten(whole: Diagnosis, percent: number): Diagnosis {
  const first = <Item>(items: Item[], most: number) => items.slice(0, Math.ceil((most * percent) / 100) || 1);
  const line = (text: string, length = 320) => clip(oneLine(text), length);
  const gaps = first(whole.gaps, 24).map((gap) => ({
    ...gap,
    reason: line(gap.reason),
    nextCheck: line(gap.nextCheck),
  }));
  if (gaps.length < whole.gaps.length) {
    const reason = `${plural(whole.gaps.length - gaps.length, 'more gap')} did not fit.`;
    gaps.push({ reason, nextCheck: 'Look through the evidence for checks that failed or were cut short.' });
  }
  return {
    ...whole,
    summary: line(whole.summary, 1400),
    citations: first(whole.citations, 8).map((citation) => ({ ...citation, note: line(citation.note, 160) })),
    alternatives: first(whole.alternatives, 5).map((other) => ({ ...other, summary: line(other.summary) })),
    ruledOut: first(whole.ruledOut, 10).map((other) => ({ ...other, reason: line(other.reason) })),
    gaps,
  };
}
