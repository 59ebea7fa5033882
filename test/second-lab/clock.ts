import { existsSync, readFileSync, statSync } from 'node:fs';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const CLOCK = String.raw`\d\d:\d\d:\d\d`;

const partsOf = (time: Date) => {
  const iso = time.toISOString();
  const [year, month, day] = iso.slice(0, 10).split('-');
  return { year, month, day, name: MONTHS[time.getUTCMonth()], clock: iso.slice(11, 19) };
};

/** The ways in which the lab's servers write a time, all in UTC. `to` gets the parts that `form` captured. */
const STAMPS: { form: RegExp; from(stamp: string): string; to(time: Date, ...marks: string[]): string }[] = [
  {
    // 2025-10-10 13:55:36 and 2025/10/10 13:55:36
    form: new RegExp(String.raw`\d{4}([-/])\d\d[-/]\d\d([T ])${CLOCK}`, 'g'),
    from: (stamp) => stamp.replace('T', ' '),
    to(time, dash, gap) {
      const { year, month, day, clock } = partsOf(time);
      return `${year}${dash}${month}${dash}${day}${gap}${clock}`;
    },
  },
  {
    // 10/Oct/2025:13:55:36
    form: new RegExp(String.raw`\d\d([-/])[A-Z][a-z]{2}[-/]\d{4}([: ])${CLOCK}`, 'g'),
    from: (stamp) => `${stamp.slice(0, 11)} ${stamp.slice(12)}`,
    to(time, dash, gap) {
      const { year, name, day, clock } = partsOf(time);
      return `${day}${dash}${name}${dash}${year}${gap}${clock}`;
    },
  },
  {
    // Fri Oct 10 13:55:36.123456 2025
    form: new RegExp(String.raw`[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d ${CLOCK}(\.\d+) \d{4}`, 'g'),
    from: (stamp) => stamp.replace(/\.\d+/, ''),
    to(time, fraction) {
      const { year, name, day, clock } = partsOf(time);
      return `${time.toUTCString().slice(0, 3)} ${name} ${day} ${clock}${fraction} ${year}`;
    },
  },
];

/** The text with every time in it moved back. Nothing else changes. */
export function backdate(text: string, seconds: number): string {
  return STAMPS.reduce(
    (moved, { form, from, to }) =>
      moved.replace(form, (stamp, ...marks) =>
        to(new Date(Date.parse(`${from(stamp)} UTC`) - seconds * 1000), ...marks),
      ),
    text,
  );
}

export interface LogFile {
  readonly text: string;
  readonly modifiedAt: string;
}

/** Lets half an hour pass in a few seconds: to skip ahead is to date everything written so far that much earlier. */
export class Clock {
  /** All the seconds skipped so far. */
  skipped = 0;
  private readonly skips: { sizes: number[]; skippedBefore: number }[] = [];

  constructor(private readonly files: readonly string[]) {}

  skip(seconds: number): void {
    const sizes = this.files.map((file) => (existsSync(file) ? statSync(file).size : 0));
    this.skips.push({ sizes, skippedBefore: this.skipped });
    this.skipped += seconds;
  }

  /** The file as it would be if the skipped time had really passed. */
  read(file: string): LogFile {
    const bytes = readFileSync(file);
    const position = this.files.indexOf(file);
    const ends = this.skips.map(({ sizes, skippedBefore }) => ({ end: sizes[position] ?? 0, skippedBefore }));
    let [text, start, age] = ['', 0, this.skipped];
    for (const { end, skippedBefore } of [...ends, { end: bytes.length, skippedBefore: this.skipped }]) {
      if (end === start) continue;
      age = this.skipped - skippedBefore;
      text += backdate(bytes.toString('utf8', start, end), age);
      start = end;
    }
    return { text, modifiedAt: new Date(statSync(file).mtimeMs - age * 1000).toISOString() };
  }
}
