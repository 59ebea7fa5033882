const LONGEST_WORD = 100;

/** The candidate that `word` most likely misspells, if any is close. Case, `-` and `_` count for nothing. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const typed = folded(word);
  const tolerance = Math.max(1, Math.floor(typed.length / 3));
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of candidates) {
    const known = folded(candidate);
    const cost = Math.min(editDistance(typed, known), sharesStem(typed, known) ? tolerance + 0.5 : Infinity);
    if (cost < (best?.cost ?? tolerance + 1)) best = { candidate, cost };
  }
  return best?.candidate;
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const near = nearest(word, candidates);
  return near === undefined ? '' : ` Did you mean "${near}"?`;
}

/** A word without its case and separators. */
export function folded(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** One word begins with the other, as `endpoints` does with `endpoint`. */
function sharesStem(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a));
}

/** Insertions, deletions, changes and swaps of two neighbours. */
function editDistance(a: string, b: string): number {
  const costs: number[] = [];
  const at = (i: number, j: number) => (i === 0 || j === 0 ? i + j : (costs[(i - 1) * b.length + j - 1] ?? 0));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const change = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : change;
      costs.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, change, swap));
    }
  }
  return at(a.length, b.length);
}
