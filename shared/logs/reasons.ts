const MAX_TEXT = 2000;
const MAX_MESSAGE = 800;
const MAX_MESSAGES = 6;

/** Without its middle, as the reason is often at the end. Cut between words, as half a secret cannot be recognised. */
function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2) - 2;
  const [start, end] = [text.slice(0, half), text.slice(-half)];
  return `${start.slice(0, Math.max(start.lastIndexOf(' '), 0) || half)} …${end.includes(' ') ? end.slice(end.indexOf(' ')) : ''}`;
}

/** What an error and each exception in its chain say, in bounded space. */
export class Reasons {
  readonly #messages: string[];

  constructor(first: string) {
    this.#messages = [first];
  }

  /** The first line of an exception's message. */
  begin(line: string): void {
    // Python writes the root cause first and the others write it last, so the middle of a long chain gives way.
    if (this.#messages.length >= MAX_MESSAGES) this.#messages.splice(MAX_MESSAGES / 2, 1);
    this.#messages.push(shortened(line.trim(), MAX_MESSAGE));
  }

  /** A further line of the same message. */
  add(line: string): void {
    const last = this.#messages.at(-1) ?? '';
    const said = shortened(line.trim(), MAX_MESSAGE);
    if (this.#messages.length === 1) this.begin(said);
    else if (last.length < MAX_MESSAGE && !last.includes(said)) this.#messages.splice(-1, 1, `${last} ${said}`);
  }

  get text(): string {
    const [first = '', ...rest] = this.#messages;
    if (rest.length === 0) return first;
    const messages = [...new Set(this.#messages)].filter(Boolean);
    const whole = messages.join(' | ');
    if (whole.length <= MAX_TEXT) return whole;
    // Short messages leave their share of the room to the long ones.
    let [room, left] = [MAX_TEXT - 3 * messages.length, messages.length];
    for (const { length } of messages.toSorted((a, b) => a.length - b.length)) {
      if (length * left > room) break;
      room -= length;
      left--;
    }
    return messages.map((message) => shortened(message, Math.floor(room / left))).join(' | ');
  }
}
