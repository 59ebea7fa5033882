// A fix that does not work fails the same checks every few seconds, for minutes, and an alarm can flap all that time.

export interface Foldable {
  /** Events with the same likeness share a row. One without any is a step of the story, and no row reaches across it. */
  readonly likeness?: string;
  /** Of a series of checks, the last is the one that counts, so the row stands at its time. */
  readonly standsAtLast?: boolean;
}

/** Text without its figures, so that "answered in 12 ms" is like "answered in 1,340 ms". */
export const withoutFigures = (text: string) =>
  text.replace(/\d(?:[\d.,:]*\d)?(?: (?:ms|s|min|h)\b)?/g, '#').replace(/s\b/g, '');

/** The events in rows, each with its events in their order. */
export function fold<Event extends Foldable>(events: readonly Event[]): Event[][] {
  const rows = new Set<Event[]>();
  const open = new Map<string, Event[]>();
  for (const event of events) {
    const { likeness, standsAtLast } = event;
    const row = (likeness !== undefined && open.get(likeness)) || [];
    row.push(event);
    if (likeness === undefined) open.clear();
    else open.set(likeness, row);
    if (standsAtLast) rows.delete(row);
    rows.add(row);
  }
  return [...rows];
}
