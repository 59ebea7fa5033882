import type { ComponentChildren } from 'preact';
import { printable } from '../../shared/text.ts';

/** The marks at which a browser may end a line in the middle of a word, as in `--timeout`. */
const BREAKS_INSIDE = /[-–?!|/\\%$+([{<}\])>]./;

/**
 * Text that may hold a command or a name, made printable. It wraps only at spaces, unless one word is longer than the
 * line. No character is added or swapped, so what is copied from it can be run.
 */
export function wholeWords(text: string): ComponentChildren {
  const parts: ComponentChildren[] = [];
  let plain = '';
  for (const word of printable(text).split(/(\s+)/)) {
    if (BREAKS_INSIDE.test(word)) {
      parts.push(plain, <span class="word">{word}</span>);
      plain = '';
    } else plain += word;
  }
  return [...parts, plain];
}

/** One press selects all of it. */
export function Command({ children }: { children: string }) {
  return <code class="command">{wholeWords(children)}</code>;
}
