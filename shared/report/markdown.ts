import { oneLine } from '../text.ts';

/** Text that is ready for the page. Everything else is escaped, so a plain string can never pass for markup. */
export class Markdown {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type Inline = Markdown | string | number;
/** Lets a part be written as `condition && part`. */
export type Optional<Part> = Part | false | '' | null | undefined;

// An underscore inside a word and a lone "&" mean nothing, and stay readable. Bare addresses would become links.
const MARKUP = /[\\`*[\]>|~#$@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?! )|:(?=\/\/)|(?<=www)\./giu;

/** `<` becomes an entity, since older renderers would still see a tag after a backslash. */
function escaped(part: Inline): string {
  if (part instanceof Markdown) return part.toString();
  return oneLine(String(part))
    .replace(MARKUP, '\\$&')
    .replaceAll('<', '&lt;')
    .replace(/^[-+=]|(?<=^\d{1,9})[.)](?= |$)|!$/g, '\\$&');
}

function present<Part>(parts: readonly Optional<Part>[]): Part[] {
  return parts.filter((part): part is Part => part !== false && part !== '' && part !== null && part !== undefined);
}

/** A template whose own text is Markdown and whose values are shown as they are. */
export function md(markup: TemplateStringsArray, ...values: Inline[]): Markdown {
  return new Markdown(String.raw({ raw: markup }, ...values.map(escaped)));
}

export function joined(parts: readonly Optional<Inline>[], separator = ' '): Markdown {
  return new Markdown(present(parts).map(escaped).join(separator));
}

export function code(text: string): Markdown {
  const line = oneLine(text);
  // A bar ends a table's cell even inside a code span, and a backtick ends the span.
  return line === '' || /[`|]/.test(line) ? md`${line}` : new Markdown(`\`${line}\``);
}

/** Someone's own text as a quotation, with its line breaks. */
export function quotation(text: string): Markdown {
  const paragraphs = text.trim().split(/\r?\n\s*\n/);
  // Two spaces at the end of a line break it in every renderer.
  const lines = paragraphs.map((paragraph) =>
    paragraph
      .split(/\r\n|[\r\n]/)
      .map((line) => `> ${escaped(line)}`)
      .join('  \n'),
  );
  return new Markdown(lines.join('\n>\n'));
}

export function list(items: readonly Optional<Inline>[]): Optional<Markdown> {
  const lines = present(items).map((item) => md`- ${item}`);
  return lines.length > 0 && joined(lines, '\n');
}

export function table(heads: readonly string[], rows: readonly (readonly Inline[])[]): Optional<Markdown> {
  const lines = [heads, heads.map(() => md`---`), ...rows].map((cells) => `| ${cells.map(escaped).join(' | ')} |`);
  return rows.length > 0 && new Markdown(lines.join('\n'));
}

export function blocks(...parts: Optional<Inline>[]): Markdown {
  return joined(parts, '\n\n');
}

/** A heading and its blocks, or nothing where there are none. */
export function section(heading: Markdown, ...parts: Optional<Inline>[]): Optional<Markdown> {
  return present(parts).length > 0 && blocks(heading, ...parts);
}
