import type { Origin } from './line.ts';
import { type Fields, parseJson } from './structured.ts';

/** The rest of a longer line is not read. */
export const MAX_LINE = 64 * 1024;
const MAX_UNFINISHED = 64;

/** So many lines in a row with no line break are whole lines that lost theirs. */
const MAX_DOUBTFUL = 4;

interface Piece {
  text: string;
  readonly origin: Origin;
}

/** Puts together the lines that a container runtime has split. Each stream's pieces may come between another's. */
export function createPieces(whole: (text: string, origin: Origin) => void) {
  const unfinished = new Map<string, Piece>();
  /** Short lines with no line break, in order. They were pieces only if their stream goes on to end a line. */
  let doubtful: Piece[] = [];

  function finish(stream: string) {
    const line = unfinished.get(stream);
    unfinished.delete(stream);
    if (line) whole(line.text, line.origin);
  }

  function join(text: string, origin: Origin, more: boolean) {
    const line = unfinished.size > 0 ? unfinished.get(origin.stream) : undefined;
    if (!line && !more) return whole(text, origin);
    if (!line) unfinished.set(origin.stream, { text, origin });
    else if (line.text.length <= MAX_LINE) line.text += text;
    if (!more) finish(origin.stream);
    else if (unfinished.size > MAX_UNFINISHED) finish(unfinished.keys().next().value ?? '');
  }

  function release(keep: number) {
    for (const { text, origin } of doubtful.splice(0, doubtful.length - keep)) join(text, origin, false);
  }

  return {
    add(text: string, origin: Origin, more: boolean | 'perhaps') {
      if (more === 'perhaps') {
        doubtful.push({ text, origin });
        return release(MAX_DOUBTFUL);
      }
      if (doubtful.length > 0) {
        const earlier = doubtful.filter((piece) => piece.origin.stream === origin.stream);
        doubtful = doubtful.filter((piece) => !earlier.includes(piece));
        for (const piece of earlier) join(piece.text, piece.origin, !more && text.endsWith('\n'));
      }
      join(text, origin, more);
    },

    end(): void {
      release(0);
      for (const stream of unfinished.keys()) finish(stream);
    },
  };
}

/** The fields before the cut in a long JSON line, which are usually its time and its level. */
export function parseCutJson(text: string): Fields | undefined {
  if (text.length < MAX_LINE / 2 || !text.startsWith('{')) return undefined;
  // The cut is nearly always inside a string, and perhaps inside an escape.
  const start = text.trimEnd().replace(/\\{1,64}(?:u\w{0,3})?$/, '');
  for (const end of ['"}', '"}}', '"}}}', '"]}']) {
    // The line break keeps Docker's line from being taken for a piece.
    const fields = parseJson(`${start}\\n${end}`);
    if (fields) return fields;
  }
  return undefined;
}
