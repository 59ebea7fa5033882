export const MARK = '[redacted]';

/** Where a secret begins and ends in a text. */
export type Span = readonly [start: number, end: number];

export type Detector = (text: string) => Span[];

/** Finds what the first group that took part matches or, where there is none, all that the pattern matches. */
export function matching(pattern: RegExp): Detector {
  const all = new RegExp(pattern, `${pattern.flags}dg`);
  return (text) => {
    const spans: Span[] = [];
    for (let match = all.exec(text); match?.indices?.[0]; match = all.exec(text)) {
      spans.push(match.indices.slice(1).find(Boolean) ?? match.indices[0]);
    }
    return spans;
  };
}

const earlierMarks = matching(/\[redacted\]/);

/** Puts one mark in place of each run of spans that touch. Earlier marks count as spans, so none is marked again. */
export function masked(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  let result = '';
  let done = -1;
  for (const [start, end] of [...spans, ...earlierMarks(text)].sort(([a], [b]) => a - b)) {
    if (start > done) result += text.slice(Math.max(done, 0), start) + MARK;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** What a sticky pattern matches at that very place. */
export function matchAt(sticky: RegExp, text: string, at: number): string | undefined {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0];
}
