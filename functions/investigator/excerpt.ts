import type { Evidence } from '../../shared/evidence/evidence.ts';
import { shrinkToFit } from '../../shared/shrink.ts';
import { clip } from '../../shared/text.ts';

/** From the tightest to the loosest: the most items of a list, and characters of a text. */
const CUTS = [
  [3, 120],
  [6, 160],
  [12, 200],
  [25, 200],
  [50, 200],
  [100, 200],
  [200, 200],
  [200, 600],
] as const;
const LEFT_OUT = '(left out for its size; ask for this target alone)';
const NEWEST_LAST = ['points', 'tail'];
const MOST_POINTS = 12;

/**
 * Evidence as lines of JSON that fit in `characters`, each saying what was cut. What one piece does not need goes to
 * the larger ones. JSON keeps a log's text inside a string, where it cannot pass for Pizarra's own words.
 */
export function excerptsOf(evidence: readonly Evidence[], characters: number): string {
  const smallestFirst = evidence
    .map((item) => ({ item, size: JSON.stringify(item).length }))
    .sort((a, b) => a.size - b.size);
  const lines = new Map<Evidence, string>();
  let room = characters;
  for (const [index, { item }] of smallestFirst.entries()) {
    const line = excerptOf(item, room / (smallestFirst.length - index));
    lines.set(item, line);
    room -= line.length;
  }
  return evidence.map((item) => lines.get(item)).join('\n');
}

function excerptOf({ id, subject, status, ok, summary, partial, data }: Evidence, characters: number): string {
  const head = { id, subject, status, ok, summary: clip(summary, 300), partial };
  const lineAt = (size: number) => {
    const cut = CUTS[size - 1];
    return JSON.stringify({ ...head, data: cut ? shortened(data, 'data', cut[0], cut[1]) : data && LEFT_OUT });
  };
  return shrinkToFit(CUTS.length, lineAt, (line) => line.length <= characters);
}

/** A list that is cut becomes an object keyed by index, so that a path into it is still right. */
function shortened(value: unknown, key: string, items: number, length: number): unknown {
  if (typeof value === 'string') return clip(value, length);
  if (typeof value !== 'object' || value === null) return value;
  const shorten = ([name, member]: [string, unknown]) => [name, shortened(member, name, items, length)];
  const entries = Object.entries(value);
  if (!Array.isArray(value)) return Object.fromEntries(entries.map(shorten));
  const most = key === 'points' ? Math.min(items, MOST_POINTS) : items;
  // Nobody can count down a long list to cite its line, so a tail always shows its indexes.
  if (value.length <= most && key !== 'tail') return entries.map((entry) => shorten(entry)[1]);
  const kept = NEWEST_LAST.includes(key) ? entries.slice(-most) : entries.slice(0, most);
  return { ...Object.fromEntries(kept.map(shorten)), itemsLeftOut: value.length - kept.length || undefined };
}
