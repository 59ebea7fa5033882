import { clip, oneLine, printable } from '../../shared/text.ts';

// Slack's limits: 150 characters in a header, 3,000 in any other text, and 50 blocks.
const MAX_HEADER = 150;
export const MAX_TEXT = 3000;

/** `<!channel>` and `<url|words>` are live markup. */
export const escapeText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** The limit applies after escaping, and must not split an entity. */
export function escaped(text: string, length = MAX_TEXT): string {
  return clip(escapeText(text), length).replace(/&[a-z]{0,3}…$/, '…');
}

export function plainText(text: string, length = MAX_TEXT) {
  return { type: 'plain_text', text: escaped(text, length), emoji: false };
}

export const header = (title: string) => ({ type: 'header', text: plainText(oneLine(title), MAX_HEADER) });

export const section = (text: string, length = MAX_TEXT) => ({ type: 'section', text: plainText(text, length) });

export const footer = (facts: readonly string[]) =>
  facts.length > 0 ? [{ type: 'context', elements: facts.map((fact) => plainText(fact)) }] : [];

/** A link and not a button: Slack reports a button's click to an app, which an incoming webhook does not have. */
export const consoleLink = (link: string | undefined) =>
  link
    ? [{ type: 'section', text: { type: 'mrkdwn', text: `<${escaped(link, MAX_TEXT - 30)}|Open in Pizarra>` } }]
    : [];

/** Slack refuses a text that is empty. */
export const shownLines = (lines: readonly string[]): string[] => lines.map(printable).filter((line) => line.trim());

/** What Slack counts towards the size of a whole message. */
export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** As many of the lines as `size` holds, and how many are left out. One long line must not crowd out the rest. */
export function firstLines(lines: readonly string[], size: number): string[] {
  const all = shownLines(lines);
  const kept: string[] = [];
  let left = size;
  for (const whole of all) {
    let line = whole;
    while (sizeOf(escapeText(line)) > size / 2) line = clip(line, Math.floor(line.length * 0.8));
    left -= sizeOf(escapeText(line));
    if (left < 0) return [...kept, `… ${all.length - kept.length} more`];
    kept.push(line);
  }
  return kept;
}

/** The lines in as few sections as hold them. Only a line that no section can hold is cut. */
export function sections(lines: readonly string[]) {
  const texts: string[] = [];
  for (const line of shownLines(lines)) {
    const joined = `${texts.at(-1)}\n${line}`;
    if (texts.length > 0 && escapeText(joined).length <= MAX_TEXT) texts[texts.length - 1] = joined;
    else texts.push(line);
  }
  return texts.map((text) => section(text));
}

export function message(title: string, blocks: readonly object[]) {
  // `text` is what a phone's notification shows.
  return { text: escaped(oneLine(title)), mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
}
