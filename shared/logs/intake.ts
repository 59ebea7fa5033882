import { isUnreadable } from '../decode.ts';
import { createDating } from './dating.ts';
import { createReader } from './reader.ts';
import type { LogRecord } from './structured.ts';

export interface IntakeOptions {
  readonly since: Date;
  /** What happened at `since`, where that is not the start of the incident: "the fix". */
  readonly sinceEvent?: string | undefined;
  readonly now: Date;
  /** The log goes on past `now`. Only what its own times show to be from before then is taken. */
  readonly past?: boolean | undefined;
  /** The zone of the times that name none. By default, this machine's. */
  readonly timeZone?: string | undefined;
  /** How many of the last lines to keep as they are. */
  readonly tailLines?: number | undefined;
}

export const TAIL_LINE = 500;

export type Intake = ReturnType<typeof createIntake>;

/** Takes the lines of one log, oldest first, and hands on its records. */
export function createIntake(
  { since, now, past, timeZone, tailLines = 0 }: IntakeOptions,
  emit: (record: LogRecord) => void,
) {
  const seen = { lines: 0, binary: 0, afterZoneless: 0 };
  const tail: string[] = [];
  let records = 0;
  const counted = (record: LogRecord) => {
    records++;
    emit(record);
  };
  const dating = createDating(since.getTime(), counted, past ? now.getTime() : undefined);
  const reader = createReader({ now, past, timeZone }, (record) => {
    const isLastZoneless = Math.abs((record.at ?? 0) - (reader.seen.zonelessAt ?? Number.NaN)) < 2000;
    seen.afterZoneless = isLastZoneless ? 0 : seen.afterZoneless + 1;
    dating.add(record);
  });

  return {
    tail,
    /** `zonelessAt` is the last time that named no zone, and `afterZoneless` counts the records that followed it. */
    get seen() {
      // Lines are counted before their time is known, so that count would take in later ones.
      return { ...seen, ...reader.seen, ...(past && { lines: records }) };
    },

    /** One line or event. `at` is the time that its source gave it, in milliseconds. */
    add(text: string, at?: number, stream?: string): void {
      seen.lines++;
      if (isUnreadable(text)) {
        seen.binary++;
        return;
      }
      if (tailLines > 0 && tail.push(text.slice(0, 4 * TAIL_LINE)) > tailLines) tail.shift();
      reader.read(text, at, stream);
    },

    /** Hands on all that it holds, which was written by `latest`. More lines may follow. */
    flush(latest = past ? Infinity : now.getTime()): void {
      reader.end();
      dating.settle(latest);
    },
  };
}
